package report

import (
	"encoding/csv"
	"io"
	"regexp"
	"strconv"
	"strings"

	"github.com/git-easylink/git-easylink/internal/text/term"
)

var csvHeader = []string{
	"kind", "fails", "issue", "title", "state", "detail", "suggestion", "commits", "subject", "issue_url", "commit_url",
	"guessed_issue", "guessed_commit", "guessed_text", "confidence", "reasons",
}

// CSV prints a row for each finding, with its best guess. The columns are a released format: only add to them.
func (d *Document) CSV(w io.Writer) error {
	rows := [][]string{csvHeader}
	for _, f := range d.Findings {
		first := &Commit{}
		if len(f.Commits) > 0 {
			first = f.Commits[0].Commit
		}
		ids := strings.Join(each(f.Commits, func(c Ref) string { return c.ID }), " ")
		guess := make([]string, 5)
		if len(f.Candidates) > 0 {
			c := f.Candidates[0]
			if guess = []string{string(c.Key), c.Commit.ID, c.Title, strconv.FormatFloat(c.Confidence, 'f', -1, 64), c.Why()}; f.SeeksCommit {
				guess[2] = c.Subject
			}
		}
		rows = append(rows, each(append([]string{
			string(f.Kind), strconv.FormatBool(f.Fails), string(f.Key), f.Title, f.State, f.Detail, string(f.Suggestion),
			ids, first.Subject, f.URL, first.URL,
		}, guess...), cell))
	}
	return csv.NewWriter(w).WriteAll(rows)
}

// A spreadsheet that splits at semicolons, as many locales do, starts a cell after one too.
var formulaStart = regexp.MustCompile(`(^|;)(["\s]*[=+\-@＝＋－＠])`)

// cell keeps a spreadsheet from running text as a formula.
func cell(text string) string { return formulaStart.ReplaceAllString(term.Line(text), "$1'$2") }
