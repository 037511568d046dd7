package corpus

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/internal/text/cite"
	"github.com/git-easylink/git-easylink/issues"
)

// scrubVersion names the cached index of scrubbed messages; raise it when message changes.
const scrubVersion = "1"

// scrubber removes references to issues from text.
type scrubber struct {
	projects []string
	loose    *regexp.Regexp // APP7118Test, app595; nil without projects
}

func newScrubber(syntax issues.Syntax) scrubber {
	s := scrubber{projects: slices.Concat(syntax.Projects, slices.Sorted(maps.Keys(syntax.Aliases)))}
	if len(s.projects) > 0 {
		s.loose = regexp.MustCompile(`(?i)(` + strings.Join(s.projects, "|") + `)[-_ ]?[0-9]{2,}`)
	}
	return s
}

func (s scrubber) String() string { return scrubVersion + " " + strings.Join(s.projects, " ") }

// message removes every key, issue URL and #N. Removing only an issue's own key
// would mark its commit as the one without a key.
func (s scrubber) message(text string) string {
	var kept strings.Builder
	from := 0
	for ref := range cite.Scan(text) {
		if s.isReference(ref, text[ref.Start:ref.End]) {
			kept.WriteString(text[from:max(from, ref.Start)])
			from = ref.End
		}
	}
	kept.WriteString(text[from:])
	return strings.TrimSpace(kept.String())
}

// isReference accepts our own keys in any case, and in capitals those of other projects too, but not UTF-8.
func (s scrubber) isReference(ref cite.Reference, written string) bool {
	ours := func(project string) bool {
		return ref.Project == project || strings.HasSuffix(ref.Project, "_"+project)
	}
	return ref.Project == "" || ref.Project == "GH" || slices.ContainsFunc(s.projects, ours) ||
		ref.Project[0] > '9' && ref.Number > 9 && strings.Contains(written, ref.Project+"-")
}

// issue returns a copy without comments or links, whose text no longer holds the number that a test's name may repeat.
func (s scrubber) issue(whole *issues.Issue) *issues.Issue {
	issue := *whole
	issue.Links, issue.Comments, issue.Related, issue.URL = nil, nil, nil, ""
	for _, text := range []*string{&issue.Title, &issue.Body} {
		if *text = s.message(*text); s.loose != nil {
			*text = s.loose.ReplaceAllString(*text, "")
		}
	}
	return &issue
}
