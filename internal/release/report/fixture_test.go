package report

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/release/audit"
	"github.com/git-easylink/git-easylink/internal/release/finding"
	"github.com/git-easylink/git-easylink/internal/testkit/testrepo"
	"github.com/git-easylink/git-easylink/internal/text/term"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/rank"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var sites = Sites{
	Issue:  func(key issues.Key) string { return "https://tracker.example/browse/" + string(key) },
	Commit: func(id string) string { return "https://forge.example/commit/" + id },
}

// sample is an audit with each part that a report can have.
func sample(t *testing.T) *audit.Report {
	repo := testrepo.New(t)
	for _, subject := range []string{
		"APP-1 Shorten the idle timeout", "Refresh the token on user activity", "Tidy the parser", "APP-132 Retry the upload", "[release] v1.1",
	} {
		repo.Commit(subject)
	}
	repo.Git("tag", "v1.1")
	const shipped, guessed, bare, mistyped, chore = 0, 1, 2, 3, 4
	issue := func(key issues.Key, title string) *issues.Issue {
		return &issues.Issue{Key: key, Title: title, Status: "Closed", Resolution: "Fixed"}
	}
	session := issue("APP-2", "Session expires while the tab is active")
	likely := rank.Candidate{Commit: guessed, Issue: session, Confidence: 0.97128, Reasons: []string{"by the assignee", "shares token"}}
	return &audit.Report{
		Scope:    &audit.Scope{Range: "v1.0..v1.1", Versions: []string{"1.1"}, Assumed: []string{"The release before v1.1 is v1.0."}},
		History:  must(index.Open(t.Context(), repo.Dir, index.Options{})),
		Warnings: []string{"The issues may be stale."},
		Findings: []*audit.Finding{
			{Kind: finding.NoCommit, Issue: session, Fails: true, Candidates: []rank.Candidate{likely, {Commit: bare, Issue: session, Confidence: 0.05}}},
			{Kind: finding.NoCommit, Issue: issue("APP-3", "The logo is blurred"), Fails: true},
			{Kind: finding.UnknownKey, Issue: &issues.Issue{Key: "APP-132"}, Commits: []index.Pos{mistyped}, Suggestion: "APP-123"},
			{Kind: finding.NoIssue, Commits: []index.Pos{guessed}, Candidates: []rank.Candidate{likely}},
			{Kind: finding.NoIssue, Commits: []index.Pos{bare}, Candidates: []rank.Candidate{
				{Commit: bare, Issue: issue("APP-4", "Comments trip the parser"), Confidence: 0.89999, Reasons: []string{"shares parser"}},
			}},
		},
		Shipped: []audit.Shipment{{Issue: issue("APP-1", "The idle timeout is too long"), Commits: []index.Pos{shipped}}},
		Folded:  []audit.Folded{{Commit: chore, Reason: "release chore"}},
		Totals:  audit.Totals{Commits: 5, LinkedCommits: 1, FixedIssues: 3, LinkedIssues: 1, Waived: 2},
	}
}

// saying puts a text wherever a tracker, a commit or a tag chooses the words.
func saying(r *audit.Report, text string) *Document {
	d := New(r, sites)
	d.Range, d.FixVersions, d.Assumed, d.Warnings = text, []string{text}, []string{text}, []string{text}
	for _, c := range d.Commits {
		c.Subject, c.Headline, c.Author, c.Release = text, text, text, text
	}
	d.Shipped[0].Title, d.Shipped[0].State = text, text
	for i := range d.Findings {
		f := &d.Findings[i]
		f.Title, f.State, f.Detail = text, text, text
		for j := range f.Candidates {
			c := &f.Candidates[j]
			c.Title, c.State, c.Subject, c.Reasons = text, text, text, []string{text}
		}
	}
	return d
}

// crowded has many findings of two kinds.
func crowded(t *testing.T, count int) *Document {
	r := sample(t)
	r.Findings = nil
	for _, kind := range []finding.Kind{finding.NoCommit, finding.StillOpen} {
		for range count {
			issue := &issues.Issue{Key: issues.Key(fmt.Sprint("APP-", len(r.Findings)+100)), Title: strings.Repeat("word ", 40)}
			r.Findings = append(r.Findings, &audit.Finding{Kind: kind, Issue: issue})
		}
	}
	return New(r, sites)
}

func printed(format func(io.Writer) error) string {
	var out bytes.Buffer
	return must(&out, format(&out)).String()
}

func asText(d *Document, width int, all bool) string {
	return printed(func(w io.Writer) error { return d.Text(w, term.Style{Width: width}, all) })
}

func asMarkdown(d *Document, all bool) string {
	return printed(func(w io.Writer) error { return d.Markdown(w, all) })
}
