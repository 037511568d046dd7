package report

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/git-easylink/git-easylink/internal/record/finding"
	"github.com/git-easylink/git-easylink/internal/record/links"
	"github.com/git-easylink/git-easylink/internal/release/audit"
	"github.com/git-easylink/git-easylink/internal/text/term"
	"github.com/git-easylink/git-easylink/issues"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

const (
	shipped  = "f26e707257e67df308dc15cc0fdcbe7bf659bb88"
	guessed  = "0850daf28b0160dcd3f135ad2fa15dcc83ddd74a"
	bare     = "cd372288111a15815d2f5501c9d8643a52d8c544"
	mistyped = "357f869e176194e8ffaa033b86a6579e119f3706"
	chore    = "dc9c8925f2287fd6fcd1e6d523cd8ebddeae09c4"
)

func issue(key issues.Key, title string) audit.IssueInfo {
	return audit.IssueInfo{Key: key, Title: title, State: "Fixed", URL: "https://tracker.example/browse/" + string(key)}
}

func sampleCommits() map[string]*links.CommitInfo {
	commits, date := map[string]*links.CommitInfo{}, time.Date(2024, 3, 1, 10, 0, 0, 0, time.UTC)
	for i, subject := range []string{
		"APP-1 Shorten the idle timeout", "Refresh the token on user activity", "Tidy the parser", "APP-132 Retry the upload", "[release] v1.1",
	} {
		id := []string{shipped, guessed, bare, mistyped, chore}[i]
		commits[id] = &links.CommitInfo{
			Commit: id, Twins: []string{}, Subject: subject, Headline: subject, Author: "A Dev", Date: date.Add(time.Duration(i) * time.Hour), Release: "v1.1", URL: "https://forge.example/commit/" + id,
		}
	}
	return commits
}

// sample is an audit with each part that a report can have.
func sample() Audit {
	commits, session := sampleCommits(), issue("APP-2", "Session expires while the tab is active")
	guess := func(issue audit.IssueInfo, id string, confidence float64, reasons ...string) audit.Candidate {
		return audit.Candidate{IssueInfo: issue, Commit: id, Subject: commits[id].Subject, Confidence: confidence, Reasons: append([]string{}, reasons...)}
	}
	type guesses = []audit.Candidate
	likely, unknown := guess(session, guessed, 0.9712, "by the assignee", "shares token"), issue("APP-132", "")
	unknown.State = ""
	return Audit{&audit.Report{
		Version: 1, Range: "v1.0..v1.1", FixVersions: []string{"1.1"}, Assumed: []string{"The release before v1.1 is v1.0."},
		Warnings: []string{"The issues may be stale."}, Fails: true, Commits: commits,
		Unchecked: []audit.Unchecked{{Reason: "submodule", Detail: "The submodule lib is not checked out.", Remedy: "Check it out."}},
		Findings: []audit.Finding{
			{Kind: finding.NoCommit, IssueInfo: session, Fails: true, Commits: []string{}, Candidates: guesses{likely, guess(session, bare, 0.05)}},
			{Kind: finding.NoCommit, IssueInfo: issue("APP-3", "The logo is blurred"), Next: "Try git easylink find APP-3.", Fails: true, Commits: []string{}, Candidates: guesses{}},
			{Kind: finding.UnknownKey, IssueInfo: unknown, Commits: []string{mistyped}, Detail: "did it mean APP-123?", Suggestion: "APP-123", Candidates: guesses{}},
			{Kind: finding.NoIssue, Commits: []string{guessed}, Candidates: guesses{likely}},
			{
				Kind: finding.NoIssue, Commits: []string{bare, mistyped}, Pull: &audit.Pull{Number: 7, Name: "#7", Title: "Rework the parser"},
				Candidates: guesses{guess(issue("APP-4", "Comments trip the parser"), bare, 0.8999, "shares parser")},
			},
		},
		Shipped: []audit.Shipment{{IssueInfo: issue("APP-1", "The idle timeout is too long"), Type: "Bug", Commits: []string{shipped}, Withdrawn: []string{}}},
		Earlier: []audit.Shipment{},
		Folded:  []audit.Folded{{Commit: chore, Reason: "release chore"}},
		Totals:  audit.Totals{Commits: 5, LinkedCommits: 1, FixedIssues: 3, LinkedIssues: 1, Waived: 2},
	}}
}

// saying puts a text wherever a tracker, a commit or a tag chooses the words.
func saying(text string) Audit {
	d := sample()
	d.Range, d.FixVersions, d.Assumed, d.Warnings = text, []string{text}, []string{text}, []string{text}
	d.Unchecked[0].Detail, d.Unchecked[0].Remedy = text, text
	for _, c := range d.Commits {
		c.Subject, c.Headline, c.Author, c.Release = text, text, text, text
	}
	d.Shipped[0].Title, d.Shipped[0].State = text, text
	for i := range d.Findings {
		f := &d.Findings[i]
		if f.Title, f.State, f.Detail = text, text, text; f.Pull != nil {
			f.Pull.Title = text
		}
		for j := range f.Candidates {
			c := &f.Candidates[j]
			c.Title, c.State, c.Subject, c.Reasons = text, text, text, []string{text}
		}
	}
	return d
}

// crowded has many findings of two kinds.
func crowded(count int) Audit {
	d := sample()
	d.Findings = nil
	for _, kind := range []finding.Kind{finding.NoCommit, finding.StillOpen} {
		for range count {
			d.Findings = append(d.Findings, audit.Finding{Kind: kind, IssueInfo: issue(issues.Key(fmt.Sprint("APP-", len(d.Findings)+100)), strings.Repeat("word ", 40))})
		}
	}
	return d
}

func printed(format func(io.Writer) error) string {
	var out bytes.Buffer
	return must(&out, format(&out)).String()
}

func asText(d Audit, width int, all bool) string {
	return printed(func(w io.Writer) error { return d.Text(w, term.Style{Width: width}, all) })
}

func asMarkdown(d Audit, all bool) string {
	return printed(func(w io.Writer) error { return d.Markdown(w, all) })
}
