package notes

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// Heading is a section's title, and the issue types, labels and Conventional Commit types that go under it.
type Heading struct {
	Title string
	Names []string
}

// ParseHeading reads "Bug fixes: bug, fix".
func ParseHeading(text string) (Heading, error) {
	title, names, _ := strings.Cut(text, ":")
	h := Heading{Title: strings.TrimSpace(title)}
	for name := range strings.SplitSeq(names, ",") {
		if name = plainName(name); name != "" {
			h.Names = append(h.Names, name)
		}
	}
	if h.Title == "" || h.Names == nil {
		return h, fmt.Errorf("%.60q is no section; give a title and then its types or labels, as in \"Bug fixes: bug, fix\"", text)
	}
	return h, nil
}

const breaking, otherChanges = "breaking", "Other changes"

var usualHeadings = []Heading{
	{"Breaking changes", []string{breaking, "breaking change"}},
	{"Security", []string{"security", "vulnerability"}},
	{"New features", []string{"feature", "new feature", "feat", "feature request", "features", "story", "user story", "epic"}},
	{"Improvements", []string{"improvement", "enhancement", "enh", "perf", "performance", "wish"}},
	{"Bug fixes", []string{"bug", "defect", "fix", "bugfix", "bug fix", "hotfix", "regression"}},
	{"Documentation", []string{"documentation", "docs", "doc"}},
	{"Dependencies", []string{"dependency upgrade", "dependencies", "dependency", "deps"}},
	{"Tasks", []string{"task", "sub task", "subtask", "technical task"}},
	{otherChanges, []string{"revert"}},
	{"Maintenance", []string{"chore", "maint", "cleanup", "test", "tests", "refactor", "ref", "style", "build", "ci"}},
}

// pressing is how many of the usual headings a label chooses whatever the issue's type.
const pressing = 2

func plainName(name string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), " ")
}

// has also knows "bug" in a label such as "kind/bug" or "type: bug".
func (h Heading) has(name string) bool {
	return name != "" && (slices.Contains(h.Names, plainName(name)) || slices.Contains(h.Names, plainName(name[strings.LastIndexAny(name, "/:")+1:])))
}

func isUsual(name string) bool {
	return slices.ContainsFunc(usualHeadings, func(h Heading) bool { return h.has(name) })
}

// traits are what an entry is grouped by.
type traits struct {
	issueType          string
	labels, components []string
	kind               string // a Conventional Commit type, or the like
	breaking           bool
}

func (t traits) isUnder(h Heading) bool {
	return h.has(t.issueType) || h.has(t.kind) || t.breaking && h.has(breaking) ||
		slices.ContainsFunc(t.labels, h.has) || slices.ContainsFunc(t.components, h.has)
}

type grouping struct {
	own     []Heading
	omitted Heading
	entries map[string][]Entry
	types   []string // the issue types that no heading has, each of which becomes one
}

func newGrouping(rules Rules) *grouping {
	g := &grouping{own: rules.Sections, entries: map[string][]Entry{}}
	for _, name := range rules.Omit {
		g.omitted.Names = append(g.omitted.Names, plainName(name))
	}
	return g
}

func (g *grouping) omits(t traits) bool { return g.omitted.Names != nil && t.isUnder(g.omitted) }

func (g *grouping) add(entry Entry, t traits) {
	title := g.titleOf(t)
	g.entries[title] = append(g.entries[title], entry)
}

// titleOf chooses by the team's sections, and then by the issue's type, its labels and its commits' type, in that order.
func (g *grouping) titleOf(t traits) string {
	among := func(headings []Heading, names ...string) string {
		if at := slices.IndexFunc(headings, func(h Heading) bool { return slices.ContainsFunc(names, h.has) }); at >= 0 {
			return headings[at].Title
		}
		return ""
	}
	if at := slices.IndexFunc(g.own, t.isUnder); at >= 0 {
		return g.own[at].Title
	}
	if t.breaking {
		return usualHeadings[0].Title
	}
	if title := cmp.Or(among(usualHeadings[:pressing], t.labels...), among(usualHeadings, t.issueType)); title != "" {
		return title
	}
	// Some trackers call everything an issue.
	if t.issueType == "" || strings.EqualFold(t.issueType, "issue") {
		return cmp.Or(among(usualHeadings, t.labels...), among(usualHeadings, t.kind), otherChanges)
	}
	if !slices.Contains(g.types, t.issueType) {
		g.types = append(g.types, t.issueType)
	}
	return t.issueType
}

func (g *grouping) sections() (sections []Section) {
	var titles []string
	for _, h := range slices.Concat(g.own, usualHeadings) {
		if h.Title == otherChanges {
			titles = append(titles, slices.Sorted(slices.Values(g.types))...)
		}
		titles = append(titles, h.Title)
	}
	for _, title := range titles {
		sections = append(sections, Section{title, Changes, g.entries[title]})
		delete(g.entries, title)
	}
	return sections
}
