package notes

import (
	"cmp"
	"slices"

	"github.com/git-easylink/git-easylink/internal/release/audit"
	"github.com/git-easylink/git-easylink/internal/text/cite"
)

func ofIssue(r *audit.Audit, s audit.Shipment) (Entry, traits) {
	entry := Entry{Issue: s.Key, URL: s.URL, Type: s.Type, Commits: s.Commits}
	if first := r.History.Lookup(s.Commits[0]); !slices.Contains(s.Before, first) {
		entry.Pull = r.PullOf(first)
	}
	t := entry.describe(r, "")
	t.issueType, t.labels, t.components = s.Issue.Type, s.Issue.Labels, s.Issue.Components
	if s.Parent != nil {
		t.issueType = cmp.Or(s.Parent.Type, t.issueType)
	}
	if cite.Title(s.Issue.Title) != "" {
		entry.Title, t.kind = s.Issue.Title, cmp.Or(t.kind, kindByWording(s.Issue.Title))
	}
	return entry, t
}

// reasonKinds gives a change that has no type the one that its files or its author suggest.
var reasonKinds = map[string]string{
	audit.OnlyDocs: "docs", audit.OnlyTests: "test", audit.OnlyTooling: "chore", audit.Cleanup: "chore", audit.Cosmetic: "chore", audit.ByBot: "chore",
}

func ofChange(r *audit.Audit, change audit.Change) (Entry, traits) {
	entry := Entry{Pull: change.Pull, Commits: r.Name(change.Commits...)}
	t := entry.describe(r, reasonKinds[change.Reason])
	return entry, t
}

// describe gives an entry the title of its pull request or else of a commit, and tells its kind: by the type that
// the author gave it, or else by the kind that its files suggest, or else by the title's words.
func (e *Entry) describe(r *audit.Audit, kindOfFiles string) (t traits) {
	var titles []title
	if e.Pull != nil && e.Pull.Title != "" {
		titles = append(titles, readTitle(e.Pull.Title))
	}
	for _, id := range e.Commits {
		message := r.History.Commit(r.History.Lookup(id)).Message
		if subject := cite.Title(message); subject != "" {
			titles = append(titles, readTitle(subject))
		}
		for _, note := range breakingNotes(message) {
			if !slices.Contains(e.Breaking, note) {
				e.Breaking = append(e.Breaking, note)
			}
		}
	}
	t.breaking = e.Breaking != nil || slices.ContainsFunc(titles, func(t title) bool { return t.breaking })
	if len(titles) == 0 {
		e.Title, t.kind = untitled, kindOfFiles
		return t
	}
	e.Title = titles[0].String()
	byWords := kindByWording(titles[0].text)
	if byWords == "deps" && kindOfFiles == "chore" {
		kindOfFiles = ""
	}
	t.kind = cmp.Or(titles[0].kind, kindOfAll(titles[1:]), kindOfFiles, byWords)
	return t
}

// untitled stands for a change whose messages have nothing but numbers.
const untitled = "A change with no description"

// kindOfAll is the weightiest kind among the commits of one change. One that tidies up says nothing of those with no type.
func kindOfAll(commits []title) string {
	for _, h := range usualHeadings {
		if at := slices.IndexFunc(commits, func(t title) bool { return h.has(t.kind) }); at >= 0 {
			return commits[at].kind
		}
		if h.has("fix") && slices.ContainsFunc(commits, func(t title) bool { return t.kind == "" }) {
			break
		}
	}
	return ""
}
