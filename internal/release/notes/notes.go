// Package notes arranges what a release holds into the sections of its notes.
package notes

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/git-easylink/git-easylink/index"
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

// Section is a heading and its entries.
type Section struct {
	Title, Kind string
	Entries     []Entry
}

// Entry is an issue, or a change that has none.
type Entry struct {
	Issue   *issues.Issue // nil if there is none
	Title   string
	Pull    audit.Pull
	Commits []index.Pos
}

// Rules are a team's choices.
type Rules struct {
	Sections []Heading // these come before the usual ones
	Omit     []string  // the types, labels and Conventional Commit types to leave out
}

// Arrange sorts what shipped into sections, and leaves out those with nothing in them.
func Arrange(r *audit.Report, rules Rules) []Section {
	h, grouping := r.History, newGrouping(rules)
	followUps := Section{Title: "Follow-ups to earlier fixes", Kind: FollowUps}
	earlier := Section{Title: "Already released", Kind: Earlier}
	for _, s := range r.Shipped {
		entry, traits := ofIssue(h, s)
		switch {
		case grouping.omits(traits):
		// A patch release had the fix, and the version adds only a test to it.
		case s.TestsOnly && s.FollowUp && s.Planned:
			entry.Commits = s.Before
			earlier.Entries = append(earlier.Entries, entry)
		// A test for a fault that is still there, or was fixed long ago, is no news.
		case s.TestsOnly && (s.FollowUp || !s.Planned && len(s.Issue.FixVersions) > 0 || s.Issue.Outcome() == issues.Open):
		case s.FollowUp:
			followUps.Entries = append(followUps.Entries, entry)
		default:
			grouping.add(entry, traits)
		}
	}
	for _, change := range r.Unlinked {
		if slices.Contains([]string{audit.Ignored, audit.ReleaseChore, audit.Empty, audit.Undone, audit.InLinkedPull}, change.Reason) {
			continue
		}
		if entry, traits := ofChange(h, change); !grouping.omits(traits) && !isPartOfMore(r.Unlinked, change) {
			grouping.add(entry, traits)
		}
	}
	for _, s := range r.Earlier {
		if entry, traits := ofIssue(h, s); !grouping.omits(traits) {
			earlier.Entries = append(earlier.Entries, entry)
		}
	}
	slices.SortStableFunc(earlier.Entries, func(a, b Entry) int { return a.Issue.Key.Compare(b.Issue.Key) })
	return slices.DeleteFunc(append(grouping.sections(), followUps, earlier), func(s Section) bool { return s.Entries == nil })
}

// isPartOfMore reports the tests or the documentation of a pull request that is listed for something weightier.
func isPartOfMore(all []audit.Change, change audit.Change) bool {
	if change.Pull.Number == 0 || change.Reason == "" {
		return false
	}
	return slices.ContainsFunc(all, func(other audit.Change) bool {
		return other.Pull == change.Pull && (other.Reason == "" || other.Commits[0] < change.Commits[0] && reasonNames[other.Reason] != "")
	})
}

func ofIssue(h *index.History, s audit.Shipment) (Entry, traits) {
	t := traitsOf(h, s.Commits, "")
	t.issueType, t.labels = s.Issue.Type, s.Issue.Labels
	if s.Parent != nil {
		t.issueType = cmp.Or(s.Parent.Type, t.issueType)
	}
	t.components = s.Issue.Components
	title := s.Issue.Title
	if title == "" {
		title = withoutKeys(withoutType(cite.Headline(h.Commit(s.Commits[0]).Message)))
	}
	return Entry{Issue: s.Issue, Title: title, Pull: s.Pull, Commits: s.Commits}, t
}

// reasonNames gives a change that has no type the one that its files or its author suggest.
var reasonNames = map[string]string{
	audit.OnlyDocs: "docs", audit.OnlyTests: "test", audit.OnlyTooling: "chore", audit.Cleanup: "chore", audit.Cosmetic: "chore", audit.ByBot: "chore",
}

func ofChange(h *index.History, change audit.Change) (Entry, traits) {
	title := cmp.Or(change.Pull.Title, cite.Headline(h.Commit(change.Commits[0]).Message))
	t := traitsOf(h, change.Commits, title)
	t.commitType = cmp.Or(t.commitType, reasonNames[change.Reason])
	return Entry{Title: withoutType(title), Pull: change.Pull, Commits: change.Commits}, t
}

var conventional = regexp.MustCompile(`^([A-Za-z]+)(?:\(([^)]*)\))?(!)?: +(.+)`)

// traitsOf reads the Conventional Commit type of a title, or else of the first commit that has one.
func traitsOf(h *index.History, commits []index.Pos, title string) (t traits) {
	read := func(subject string) {
		if m := conventional.FindStringSubmatch(subject); m != nil {
			if t.breaking = t.breaking || m[3] != ""; t.commitType == "" || !isUsual(t.commitType) && isUsual(m[1]) {
				t.commitType, t.commitScope = m[1], m[2]
			}
		}
	}
	read(title)
	for _, p := range commits {
		message := h.Commit(p).Message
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
