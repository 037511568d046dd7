package osv

import (
	"regexp"
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/internal/versions"
)

// affected is one package's entry in a record.
type affected struct {
	Package  struct{ Ecosystem, Name string }
	Ranges   []versionRange
	Versions []string
	Specific specific `json:"ecosystem_specific" yaml:"ecosystem_specific"`
}

type versionRange struct {
	Type, Repo string
	Events     []struct {
		Fixed        string
		LastAffected string `json:"last_affected" yaml:"last_affected"`
	}
}

// specific is what Go's and Rust's databases add.
type specific struct {
	CustomRanges []versionRange `json:"custom_ranges" yaml:"custom_ranges"`
	Imports      []struct{ Symbols []string }
	Affects      struct{ Functions []string }
}

func (v versionRange) isGit() bool { return strings.EqualFold(v.Type, "GIT") }

// pseudoVersion is how Go names a commit that has no tag.
var pseudoVersion = regexp.MustCompile(`[-.]\d{14}-([0-9a-f]{12})(\+incompatible)?$`)

// versions returns the releases that first had the fix, one for each line, and the last that are known to have the fault.
func (a affected) versions() (fixed, lastAffected []string) {
	if a.isOfDistribution() {
		return nil, nil
	}
	for _, r := range slices.Concat(a.Ranges, a.Specific.CustomRanges) {
		for _, event := range r.Events {
			if event.Fixed != "" && !r.isGit() && !pseudoVersion.MatchString(event.Fixed) {
				fixed = append(fixed, event.Fixed)
			}
			if event.LastAffected != "" && !r.isGit() && !pseudoVersion.MatchString(event.LastAffected) {
				lastAffected = append(lastAffected, event.LastAffected)
			}
		}
	}
	if fixed == nil && lastAffected == nil {
		if listed := versions.Read(a.Versions); len(listed) > 0 {
			lastAffected = []string{listed[len(listed)-1].Text}
		}
	}
	return fixed, lastAffected
}

// fixedCommits returns the commits that end the entry's ranges.
func (a affected) fixedCommits() (ids []string) {
	for _, r := range a.Ranges {
		for _, event := range r.Events {
			if m := pseudoVersion.FindStringSubmatch(event.Fixed); m != nil {
				ids = append(ids, m[1])
			} else if r.isGit() {
				ids = append(ids, strings.ToLower(event.Fixed))
			}
		}
	}
	return ids
}

func (a affected) functions() []string {
	names := a.Specific.Affects.Functions
	for _, imported := range a.Specific.Imports {
		names = append(names, imported.Symbols...)
	}
	return names
}

// isOfDistribution spots a package whose versions are a packager's own: its "1.2-3" is the project's 1.2 with a patch.
func (a affected) isOfDistribution() bool {
	ecosystem, _, _ := strings.Cut(a.Package.Ecosystem, ":")
	return slices.Contains([]string{"AlmaLinux", "Alpaquita", "Alpine", "Chainguard", "Debian", "Mageia", "MinimOS", "openEuler", "openSUSE",
		"Photon OS", "Red Hat", "Rocky Linux", "SUSE", "Ubuntu", "Wolfi"}, ecosystem)
}
