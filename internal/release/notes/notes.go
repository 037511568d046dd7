// Package notes arranges what a release holds into the sections of its notes.
package notes

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/record/links"
	"github.com/git-easylink/git-easylink/internal/release/audit"
	"github.com/git-easylink/git-easylink/internal/text/cite"
	"github.com/git-easylink/git-easylink/issues"
)

// The kinds of section.
const (
	Changes   = "changes"    // what is new in the release
	FollowUps = "follow-ups" // additions to fixes that had shipped before
	Earlier   = "earlier"    // fixes that the release before had already
)

// Notes are what a release holds, for its users.
type Notes struct {
	Version      int                          `json:"version"`
	Range        string                       `json:"range"`
	Name         string                       `json:"name"` // the tracker's version, or else the range's end
	Date         time.Time                    `json:"date"` // of the range's last commit
	Sections     []Section                    `json:"sections"`
	Contributors []string                     `json:"contributors"`
	Commits      map[string]*links.CommitInfo `json:"commits"`  // by id, each that the sections name
	Assumed      []string                     `json:"assumed"`  // what the request left unsaid, a sentence each
	Warnings     []string                     `json:"warnings"` // why the notes may be incomplete
}

// Section is a heading of the notes, and what stands under it.
type Section struct {
	Title  string  `json:"title"`
	Kind   string  `json:"kind"` // "changes", "follow-ups" or "earlier"
	Issues []Entry `json:"issues"`
}

// Entry is an issue that shipped or, if Issue is empty, a commit or a pull request that has none.
type Entry struct {
	Issue   issues.Key  `json:"issue"`
	Title   string      `json:"title"`
	URL     string      `json:"url"`
	Type    string      `json:"type"`
	Pull    *audit.Pull `json:"pull_request"`
	Commits []string    `json:"commits"`
}

// Rules are a team's choices.
type Rules struct {
	Sections []Heading // these come before the usual ones
	Omit     []string  // the types, labels and Conventional Commit types to leave out
}

// New writes the notes of what a scope holds.
func New(r *audit.Audit, scope *audit.Scope, rules Rules) *Notes {
	sections := arrange(r, rules)
	n := &Notes{
		Version: 1, Range: r.Range, Name: scope.Name, Date: time.Unix(r.History.Time(scope.End()), 0).UTC(), Sections: sections,
		Contributors: contributors(r.History, sections), Commits: map[string]*links.CommitInfo{}, Assumed: r.Assumed, Warnings: r.Warnings,
	}
	for _, section := range sections {
		for _, entry := range section.Issues {
			for _, id := range entry.Commits {
				n.Commits[id] = r.Commits[id]
			}
		}
	}
	return n
}

// arrange sorts what shipped into sections, and leaves out those with nothing in them.
func arrange(r *audit.Audit, rules Rules) []Section {
	grouping := newGrouping(rules)
	followUps := Section{Title: "Follow-ups to earlier fixes", Kind: FollowUps}
	earlier := Section{Title: "Already released", Kind: Earlier}
	for _, s := range r.Shipped {
		entry, traits := ofIssue(r, s)
		switch {
		case grouping.omits(traits):
		// A patch release had the fix, and the version adds only a test to it.
		case s.TestsOnly && s.FollowUp && s.Planned:
			entry.Commits = r.Name(s.Before...)
			earlier.Issues = append(earlier.Issues, entry)
		// A test for a fault that is still there, or was fixed long ago, is no news.
		case s.TestsOnly && (s.FollowUp || !s.Planned && len(s.Issue.FixVersions) > 0 || s.Issue.Outcome() == issues.Open):
		case s.FollowUp:
			followUps.Issues = append(followUps.Issues, entry)
		default:
			grouping.add(entry, traits)
		}
	}
	for _, change := range r.Unlinked {
		if slices.Contains([]string{audit.Ignored, audit.ReleaseChore, audit.Empty, audit.Undone, audit.InLinkedPull}, change.Reason) {
			continue
		}
		if entry, traits := ofChange(r, change); !grouping.omits(traits) && !isPartOfMore(r.Unlinked, change) {
			grouping.add(entry, traits)
		}
	}
	for _, s := range r.Earlier {
		if entry, traits := ofIssue(r, s); !grouping.omits(traits) {
			earlier.Issues = append(earlier.Issues, entry)
		}
	}
	slices.SortStableFunc(earlier.Issues, func(a, b Entry) int { return a.Issue.Compare(b.Issue) })
	return slices.DeleteFunc(append(grouping.sections(), followUps, earlier), func(s Section) bool { return s.Issues == nil })
}

// isPartOfMore reports the tests or the documentation of a pull request that is listed for something weightier.
func isPartOfMore(all []audit.Change, change audit.Change) bool {
	if change.Pull == nil || change.Reason == "" {
		return false
	}
	return slices.ContainsFunc(all, func(other audit.Change) bool {
		return other.Pull != nil && *other.Pull == *change.Pull && (other.Reason == "" || other.Commits[0] < change.Commits[0] && reasonNames[other.Reason] != "")
	})
}

func ofIssue(r *audit.Audit, s audit.Shipment) (Entry, traits) {
	t := traitsOf(r.History, s.Commits, "")
	t.issueType, t.labels = s.Issue.Type, s.Issue.Labels
	if s.Parent != nil {
		t.issueType = cmp.Or(s.Parent.Type, t.issueType)
	}
	t.components = s.Issue.Components
	title := s.Issue.Title
	if title == "" {
		title = withoutKeys(withoutType(r.Commits[s.Commits[0]].Headline))
	}
	entry := Entry{Issue: s.Key, Title: title, URL: s.URL, Type: s.Type, Commits: s.Commits}
	if first := r.History.Lookup(s.Commits[0]); !slices.Contains(s.Before, first) {
		entry.Pull = r.PullOf(first)
	}
	return entry, t
}

// reasonNames gives a change that has no type the one that its files or its author suggest.
var reasonNames = map[string]string{
	audit.OnlyDocs: "docs", audit.OnlyTests: "test", audit.OnlyTooling: "chore", audit.Cleanup: "chore", audit.Cosmetic: "chore", audit.ByBot: "chore",
}

func ofChange(r *audit.Audit, change audit.Change) (Entry, traits) {
	ids := r.Name(change.Commits...)
	title := r.Commits[ids[0]].Headline
	if change.Pull != nil {
		title = cmp.Or(change.Pull.Title, title)
	}
	t := traitsOf(r.History, ids, title)
	t.commitType = cmp.Or(t.commitType, reasonNames[change.Reason])
	return Entry{Title: withoutType(title), Pull: change.Pull, Commits: ids}, t
}

var conventional = regexp.MustCompile(`^([A-Za-z]+)(?:\(([^)]*)\))?(!)?: +(.+)`)

// traitsOf reads the Conventional Commit type of a title, or else of the first commit that has one.
func traitsOf(h *index.History, commits []string, title string) (t traits) {
	read := func(subject string) {
		if m := conventional.FindStringSubmatch(subject); m != nil {
			if t.breaking = t.breaking || m[3] != ""; t.commitType == "" || !isUsual(t.commitType) && isUsual(m[1]) {
				t.commitType, t.commitScope = m[1], m[2]
			}
		}
	}
	read(title)
	for _, id := range commits {
		message := h.Commit(h.Lookup(id)).Message
		read(withoutKeys(cite.Subject(message)))
		t.breaking = t.breaking || strings.Contains(message, "\nBREAKING CHANGE:") || strings.Contains(message, "\nBREAKING-CHANGE:")
	}
	return t
}

// withoutType makes "api: add paging" of "feat(api): add paging". It leaves a prefix that is no type, as in "pool: close it".
func withoutType(title string) string {
	m := conventional.FindStringSubmatch(title)
	switch {
	case m == nil || !isUsual(m[1]):
		return title
	case m[2] == "" || m[2] == "*":
		return m[4]
	}
	return m[2] + ": " + m[4]
}

// withoutKeys takes the references off the start of a subject.
func withoutKeys(subject string) string {
	isFiller := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("[]():.,-–", r) }
	from := 0
	for ref := range cite.Scan(subject) {
		if ref.Start < from || strings.TrimFunc(subject[from:ref.Start], isFiller) != "" {
			break
		}
		from = ref.End
	}
	if rest := strings.TrimLeftFunc(subject[from:], isFiller); from > 0 && utf8.RuneCountInString(rest) > 1 {
		return rest
	}
	return subject
}
