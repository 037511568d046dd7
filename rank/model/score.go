package model

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/rank/learn"
	"github.com/git-easylink/git-easylink/rank/retrieve"
	"github.com/git-easylink/git-easylink/rank/signal"
)

// Shortlist is a question's candidates, as a model sees them.
type Shortlist struct {
	Rows      []learn.Row
	Traits    []*retrieve.Traits
	Others    []issues.Key // the other issue that each is on record for, or ""
	HasRecord bool         // the issue has a fix on record already
}

// ShortlistOf takes what has been measured so far.
func ShortlistOf(run *signal.Evidence) Shortlist {
	l := Shortlist{HasRecord: len(run.OnRecord) > 0, Others: make([]issues.Key, len(run.Candidates))}
	for i, c := range run.Candidates {
		if l.Rows, l.Traits = append(l.Rows, c.Row), append(l.Traits, c.Traits); c.Other != nil {
			l.Others[i] = c.Other.Key
		}
	}
	return l
}

func (l Shortlist) scores(scorer learn.Ensemble) []float64 {
	scores := make([]float64, len(l.Rows))
	for i, row := range l.Rows {
		scores[i] = scorer.Score(row)
	}
	return scores
}

const (
	mostContenders   = 16
	contendersWithin = 6 // a diff seldom makes up for more than this, in log odds
)

// Contenders lists the few candidates that their diffs could still put first. The model has learned to score the others without.
func (s *Stage) Contenders(l Shortlist) []int {
	if !s.uses("diffs") {
		return nil
	}
	scores, order := l.scores(s.Scorer), make([]int, len(l.Rows))
	best := math.Inf(-1)
	if l.HasRecord {
		best = 0 // beside a recorded fix, a guess matters only if it can beat "none"
	}
	for i, score := range scores {
		order[i], best = i, max(best, score)
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	return slices.DeleteFunc(order[:min(len(order), mostContenders)], func(i int) bool { return scores[i] < best-contendersWithin })
}

// LogOdds is, for each candidate, the log odds that it is one of the fixes.
func (s *Stage) LogOdds(l Shortlist) []float64 {
	placed := l.place(s.Scorer)
	odds := make([]float64, len(l.Rows))
	for i := range odds {
		odds[i] = s.Calibrator.Score(placed.row(i))
	}
	return odds
}

// placingColumns are what the calibrator sees beyond the signals: how the scorer placed a candidate, and its ties to the others.
var placingColumns = strings.Fields(`score share log_share log_odds none leads best_other merge_share issue_share
	same_author same_merge same_time same_files same_subject
	backed_by_author backed_by_merge backed_by_time backed_by_files backed_by_subject`)

// inputs names all the inputs of a net.
var inputs = func() (names []string) {
	for _, column := range signal.Columns {
		names = append(names, column.Name)
	}
	for _, name := range placingColumns {
		names = append(names, "placing."+name)
	}
	return names
}()

// placing is a shortlist with the scorer's verdict. Its shares add up to one, so
// they cannot say that two commits are both fixes; the calibrator can.
type placing struct {
	Shortlist
	scores, shares []float64
	none           float64
}

func (l Shortlist) place(scorer learn.Ensemble) *placing {
	p := &placing{Shortlist: l, scores: l.scores(scorer)}
	p.shares, p.none = learn.Shares(p.scores)
	return p
}

// row is a candidate's row for the calibrator.
func (p *placing) row(i int) learn.Row {
	var other int
	var otherShare, ofMerge, ofIssue, leads float64
	for j, share := range p.shares {
		if j == i {
			continue
		}
		if share > otherShare {
			other, otherShare = j, share
		}
		if merge := p.Traits[i].Merge; merge != index.None && merge == p.Traits[j].Merge {
			ofMerge += share
		}
		if p.Others[i] != "" && p.Others[i] == p.Others[j] {
			ofIssue += share
		}
	}
	const tiny = 1e-6
	share := p.shares[i]
	if share > otherShare {
		leads = 1
	}
	values := append(make([]float64, 0, len(placingColumns)),
		p.scores[i]/4, share, math.Log(share+tiny)/4, math.Log((share+tiny)/(1-share+tiny))/2, p.none, leads, otherShare, 3*ofMerge, 3*ofIssue)
	if otherShare > 0 {
		ties := p.Traits[i].Similarity(p.Traits[other])
		values = append(values, ties[:]...)
		for _, tie := range ties {
			values = append(values, tie*otherShare)
		}
	}
	return append(make(learn.Row, 0, len(p.Rows[i])+len(values)), p.Rows[i]...).Append(len(signal.Columns), values)
}
