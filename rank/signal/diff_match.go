package signal

import (
	"context"
	"math"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/text/diff"
	"github.com/git-easylink/git-easylink/rank/learn"
	"github.com/git-easylink/git-easylink/rank/retrieve"
)

// diffMatch is what a commit's changed lines share with an issue, each term weighed by its rarity.
type diffMatch struct {
	lines                   diff.Lines
	removesQuote, addsQuote bool // a whole line of the issue

	title, titleInTests   float64 // shares of the title
	cosine, testCosine    float64
	names, testNames      float64         // the sum over identifiers
	name, newName, nearby weighed         // the best identifier: in changed lines, introduced by them, and near them
	function              weighed         // the best whole name of a changed function
	frame                 *retrieve.Frame // the weightiest whose function changed

	errors               float64 // the share of the error texts that is in or near changed lines
	phrases, testPhrases float64
	longest              retrieve.Phrase // the longest stretch of the issue that is there
}

type weighed struct {
	*retrieve.QueryTerm
	weight float64
}

func (w *weighed) consider(q *retrieve.QueryTerm, weight float64) {
	if weight > w.weight {
		*w = weighed{q, weight}
	}
}

func (run *Evidence) ReadDiffs(ctx context.Context, candidates []*Candidate) error {
	var unread []*Candidate
	var commits []index.Pos
	for _, c := range candidates {
		if c.Diff.Load() == nil {
			unread, commits = append(unread, c), append(commits, c.Pos)
		}
	}
	summaries, err := run.History.Diffs(ctx, commits)
	if err != nil {
		return err
	}
	for i, c := range unread {
		c.Diff.Store(summaries[i])
	}
	for _, c := range candidates {
		if summary := c.Diff.Load(); len(summary.Phrases) > 0 || summary.Lines.All() > 0 {
			c.diffMatch = run.matchDiff(summary)
		}
	}
	run.extendRows(candidates, true)
	return nil
}

func (run *Evidence) matchDiff(s *diff.Summary) *diffMatch {
	m := &diffMatch{lines: s.Lines}
	var changed, tested float64
	for _, entry := range s.Terms {
		at := func(some diff.Places) float64 { return learn.Indicator(entry.Places&some != 0) }
		changed, tested = changed+at(diff.Changed), tested+at(diff.InTest)
		q := run.Text.Find(entry.Term)
		if q == nil {
			continue
		}
		name := q.Rarity * min(1, q.Weight()+0.2) * q.At(retrieve.InMessage)
		m.title += q.Rarity * q.At(retrieve.InSubject) * at(diff.Changed|diff.Function)
		m.titleInTests += q.Rarity * q.At(retrieve.InSubject) * at(diff.InTest)
		m.cosine += q.Weight() * learn.Square(q.Rarity) * at(diff.Changed)
		m.testCosine += q.Weight() * learn.Square(q.Rarity) * at(diff.InTest)
		m.function.consider(q, name*at(diff.Function)*(1+q.At(retrieve.AsIdentifier))/2)
		name *= q.At(retrieve.AsIdentifier)
		m.names, m.testNames = m.names+name*q.Rarity*at(diff.Changed), m.testNames+name*q.Rarity*at(diff.InTest)
		m.name.consider(q, name*at(diff.Changed))
		m.newName.consider(q, name*at(diff.Introduced))
		m.nearby.consider(q, name*at(diff.Nearby))
	}
	m.title /= run.Masses.TitleRarity + 0.5
	m.titleInTests /= run.Masses.TitleRarity + 0.5
	m.cosine /= math.Sqrt((run.Masses.WeightedNorm + 0.05) * (changed + 10))
	m.testCosine /= math.Sqrt((run.Masses.WeightedNorm + 0.05) * (tested + 10))
	for i := range run.Text.Frames {
		if f := &run.Text.Frames[i]; diff.PlacesOf(s.Terms, f.FunctionTerm)&diff.Function != 0 && (m.frame == nil || f.Weight > m.frame.Weight) {
			m.frame = f
		}
	}
	for _, line := range run.wording.lines {
		places := diff.PlacesOf(s.Phrases, line)
		m.removesQuote, m.addsQuote = m.removesQuote || places&diff.Removed != 0, m.addsQuote || places&diff.Added != 0
	}
	run.matchPhrases(m, s.Phrases)
	return m
}

func (run *Evidence) matchPhrases(m *diffMatch, phrases []diff.Entry) {
	var stated float64
	var stretch retrieve.Phrase
	for _, p := range run.Text.Phrases {
		stated += p.At(retrieve.InError)
		places := diff.PlacesOf(phrases, p.Term)
		if places&diff.InTest != 0 {
			m.testPhrases += run.PhraseRarity(p)
		}
		if places&^diff.InTest == 0 {
			continue
		}
		m.errors, m.phrases = m.errors+p.At(retrieve.InError), m.phrases+run.PhraseRarity(p)
		if p.Start < stretch.End {
			stretch.End, stretch.Places = p.End, stretch.Places|p.Places
		} else {
			stretch = p
		}
		if stretch.End-stretch.Start > m.longest.End-m.longest.Start {
			m.longest = stretch
		}
	}
	m.errors /= stated + 1
}

// ChangesError reports a candidate whose diff has the text of the error, or a function of its trace.
func (c *Candidate) ChangesError() bool {
	return c.diffMatch != nil && (c.diffMatch.errors > 0 || c.diffMatch.frame != nil)
}
