package report

import (
	"encoding/csv"
	"io"
	"strconv"
	"strings"

	"github.com/git-easylink/git-easylink/internal/text/term"
)

var csvHeader = []string{
	"kind", "fails", "issue", "title", "state", "detail", "suggestion", "commits", "subject", "issue_url", "commit_url",
	"guessed_issue", "guessed_commit", "guessed_text", "confidence", "reasons", "pull_request", "follow_up", "next",
	"basis", "release", "duplicate_of", "llm_opinion",
}

// CSV prints a row for each finding, with its best guess, and one of the kind "unchecked" for each thing
// that was not checked. The columns are a released format: only add to them.
func (d Audit) CSV(w io.Writer) error {
	rows := [][]string{csvHeader}
	add := func(cells map[string]string) {
		row := make([]string, len(csvHeader))
		for i, column := range csvHeader {
			row[i] = term.Cell(cells[column])
		}
		rows = append(rows, row)
	}
	for _, f := range d.Findings {
		cells := map[string]string{
			"kind": string(f.Kind), "fails": strconv.FormatBool(f.Fails), "issue": string(f.Key), "title": f.Title, "state": f.State,
			"detail": f.Detail, "suggestion": string(f.Suggestion), "commits": strings.Join(f.Commits, " "), "issue_url": f.URL,
			"follow_up": strconv.FormatBool(f.FollowUp), "next": f.Next,
			"basis": string(f.Basis), "release": f.Release, "duplicate_of": string(f.DuplicateOf),
		}
		if len(f.Commits) > 0 {
			cells["subject"], cells["commit_url"] = d.Commits[f.Commits[0]].Subject, d.Commits[f.Commits[0]].URL
		}
		if f.Pull != nil {
			cells["pull_request"], cells["title"] = f.Pull.Name, f.Pull.Title
		}
		if len(f.Candidates) > 0 {
			g := f.Candidates[0]
			cells["guessed_issue"], cells["guessed_commit"], cells["guessed_text"] = string(g.Key), g.Commit, g.Title
			if cells["confidence"], cells["reasons"] = strconv.FormatFloat(g.Confidence, 'f', -1, 64), g.Why(); f.Kind.SeeksCommit() {
				cells["guessed_text"] = g.Subject
			}
		}
		cells["llm_opinion"] = f.Opinion()
		add(cells)
	}
	for _, u := range d.Unchecked {
		add(map[string]string{"kind": "unchecked", "fails": strconv.FormatBool(u.Fails), "detail": u.Detail, "next": u.Remedy})
	}
	return csv.NewWriter(w).WriteAll(rows)
}
