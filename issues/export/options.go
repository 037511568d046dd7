package export

import (
	"fmt"
	"slices"
	"strings"
	"time"
	_ "time/tzdata" // Windows has no zone files

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"

	"github.com/git-easylink/git-easylink/issues/osv"
)

// Options say what a file cannot.
type Options struct {
	Columns    map[string]string // a field's name, to the heading of its column
	DateOrder  string            // "dmy", "mdy" or "ymd"; "" to tell from the dates
	Zone       *time.Location    // of times that name none; nil for this machine's
	Encoding   encoding.Encoding // nil for UTF-8
	Repository string            // our OWNER/REPO, to tell our pull requests from others
	OnGitLab   bool              // so "#12" is never a merge request
	Project    osv.Project       // whose advisories are wanted
}

// ParseOptions reads options as a user types them. Each may be empty.
func ParseOptions(columns []string, dateOrder, zone, encodingName string) (options Options, err error) {
	if options.DateOrder = strings.ToLower(dateOrder); !slices.Contains([]string{"", "dmy", "mdy", "ymd"}, options.DateOrder) {
		return options, fmt.Errorf("%q is not dmy, mdy or ymd", options.DateOrder)
	}
	if zone != "" {
		if options.Zone, err = time.LoadLocation(zone); err != nil {
			return options, fmt.Errorf("%q is not a time zone such as UTC or Europe/Berlin", zone)
		}
	}
	if encodingName != "" {
		if options.Encoding, err = htmlindex.Get(encodingName); err != nil {
			return options, fmt.Errorf("%q is not an encoding such as windows-1252 or shift_jis", encodingName)
		}
	}
	options.Columns, err = parseColumns(columns)
	return options, err
}
