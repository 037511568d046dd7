package model

import (
	"math"
	"slices"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/rank/learn"
	"github.com/git-easylink/git-easylink/rank/retrieve"
	"github.com/git-easylink/git-easylink/rank/signal"
)

// Example is a question's shortlist, with the right answers marked.
type Example struct {
	Shortlist
	Commits    []string // the starts of their ids
	Right      []bool
	Retrievers []retrieve.Retrievers
	Similar    learn.Question // the other issues that have a fix on record

	Search    bool
	Outcome   issues.Outcome // as the question shows it
	Duplicate bool           // it is shown as closed for that
	History   string         // the start of its oldest commit's id

	// Whoever poses the question sets these.
	Kind    string
	Issue   issues.Key
	Subject uint32  // the same for all questions about one fault
	Unfixed bool    // the right answer is none
	Weight  float64 // how many examples it counts for
}

// ExampleOf marks what has been measured.
func ExampleOf(run *signal.Evidence, isFix func(index.Pos) bool) Example {
	const idDigits = 16
	e := Example{Shortlist: ShortlistOf(run), Search: run.IsSearch(), Outcome: run.Issue.Outcome(), Duplicate: retrieve.IsDuplicate(run.Issue), History: run.History.ID(0)[:idDigits], Weight: 1}
	for _, c := range run.Candidates {
		e.Commits = append(e.Commits, run.History.ID(c.Pos)[:idDigits])
		e.Right, e.Retrievers = append(e.Right, isFix(c.Pos)), append(e.Retrievers, c.Retrievers)
	}
	for _, m := range run.Alike {
		if m.Stored && len(m.Fixes) > 0 {
			e.Similar.Rows, e.Similar.Right = append(e.Similar.Rows, run.SimilarRow(m)), append(e.Similar.Right, slices.ContainsFunc(m.Fixes, isFix))
		}
	}
	return e
}

// through keeps the candidates that some retrievers found.
func (e Example) through(retrievers retrieve.Retrievers) Example {
	kept := e
	kept.Rows, kept.Traits, kept.Others, kept.Commits, kept.Right, kept.Retrievers = nil, nil, nil, nil, nil, nil
	for i, by := range e.Retrievers {
		if by&retrievers != 0 {
			kept.Rows, kept.Traits, kept.Others = append(kept.Rows, e.Rows[i]), append(kept.Traits, e.Traits[i]), append(kept.Others, e.Others[i])
			kept.Commits, kept.Right, kept.Retrievers = append(kept.Commits, e.Commits[i]), append(kept.Right, e.Right[i]), append(kept.Retrievers, by)
		}
	}
	return kept
}

// withoutDiffs is the shortlist before any diff is read.
func (l Shortlist) withoutDiffs() Shortlist {
	l.Rows = slices.Clone(l.Rows)
	for i, row := range l.Rows {
		for signal.Columns[row[len(row)-1].Input].Costly {
			row = row[:len(row)-1]
		}
		l.Rows[i] = row
	}
	return l
}

// AsAsked is an example's shortlist as Find would score it, with the diffs of its contenders alone.
func (s *Stage) AsAsked(e Example) Shortlist {
	l := e.withoutDiffs()
	for _, i := range s.Contenders(l) {
		l.Rows[i] = e.Rows[i]
	}
	return l
}

// Grade is how well a model does on some examples.
type Grade struct {
	FirstRight float64 // how often its first choice is right, where there is a right one
	Loss       float64 // the log loss of its confidences, an example
}

// Grade scores a model.
func (m *Model) Grade(examples []Example) Grade {
	var firstRight, answerable, loss float64
	for _, e := range examples {
		stage := m.Stage(e.Issue, e.Search)
		odds := stage.LogOdds(stage.AsAsked(e))
		for i, x := range odds {
			if loss += math.Log1p(math.Exp(x)); e.Right[i] {
				loss -= x
			}
		}
		if slices.Contains(e.Right, true) {
			if answerable++; e.Right[slices.Index(odds, slices.Max(odds))] {
				firstRight++
			}
		}
	}
	return Grade{firstRight / max(1, answerable), loss / float64(max(1, len(examples)))}
}
