package rank

import (
	"context"
	"math"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/text/diff"
)

// diffMatch is what a commit's changed lines share with an issue, each term weighed by its rarity.
type diffMatch struct {
	lines diff.Lines

	title, titleInTests   float64 // shares of the title
	cosine, testCosine    float64
	names, testNames      float64 // the sum over identifiers
	name, newName, nearby weighed // the best identifier: in changed lines, introduced by them, and near them
	function              weighed // the best whole name of a changed function
	frame                 *frame  // the weightiest whose function changed

	errors               float64 // the share of the error texts that is in or near changed lines
	phrases, testPhrases float64
	longest              phrase // the longest stretch of the issue that is there
}

type weighed struct {
	*queryTerm
	weight float64
}

func (w *weighed) consider(q *queryTerm, weight float64) {
	if weight > w.weight {
		*w = weighed{q, weight}
	}
}

func (run *ranking) readDiffs(ctx context.Context, candidates []*candidate) error {
	var unread []*candidate
	var commits []index.Pos
	for _, c := range candidates {
		if c.diff.Load() == nil {
			unread, commits = append(unread, c), append(commits, c.pos)
		}
	}
	summaries, err := run.history.Diffs(ctx, commits)
	if err != nil {
		return err
	}
	for i, c := range unread {
		c.diff.Store(summaries[i])
	}
	for _, c := range candidates {
		if summary := c.diff.Load(); summary.Lines.All() > 0 {
			c.diffMatch = run.matchDiff(summary)
		}
	}
	run.extendRows(candidates, func(f *feature) bool { return f.group == "diffs" })
	return nil
}

func (run *ranking) matchDiff(s *diff.Summary) *diffMatch {
	m := &diffMatch{lines: s.Lines}
	var changed, tested float64
	for _, entry := range s.Terms {
		at := func(some diff.Places) float64 { return indicator(entry.Places&some != 0) }
		changed, tested = changed+at(diff.Changed), tested+at(diff.InTest)
		q := run.text.find(entry.Term)
		if q == nil {
			continue
		}
		name := q.rarity * min(1, q.weight()+0.2) * q.at(inMessage)
		m.title += q.rarity * q.at(inSubject) * at(diff.Changed|diff.Function)
		m.titleInTests += q.rarity * q.at(inSubject) * at(diff.InTest)
		m.cosine += q.weight() * square(q.rarity) * at(diff.Changed)
		m.testCosine += q.weight() * square(q.rarity) * at(diff.InTest)
		m.function.consider(q, name*at(diff.Function)*(1+q.at(asIdentifier))/2)
		name *= q.at(asIdentifier)
		m.names, m.testNames = m.names+name*q.rarity*at(diff.Changed), m.testNames+name*q.rarity*at(diff.InTest)
		m.name.consider(q, name*at(diff.Changed))
		m.newName.consider(q, name*at(diff.Introduced))
		m.nearby.consider(q, name*at(diff.Nearby))
	}
	m.title /= run.masses.titleRarity + 0.5
	m.titleInTests /= run.masses.titleRarity + 0.5
	m.cosine /= math.Sqrt((run.masses.weightedNorm + 0.05) * (changed + 10))
	m.testCosine /= math.Sqrt((run.masses.weightedNorm + 0.05) * (tested + 10))
	for i := range run.text.frames {
		if f := &run.text.frames[i]; diff.PlacesOf(s.Terms, f.function)&diff.Function != 0 && (m.frame == nil || f.weight > m.frame.weight) {
			m.frame = f
		}
	}
	run.matchPhrases(m, s.Phrases)
	return m
}

func (run *ranking) matchPhrases(m *diffMatch, phrases []diff.Entry) {
	var stated float64
	var stretch phrase
	for _, p := range run.text.phrases {
		stated += p.at(inError)
		places := diff.PlacesOf(phrases, p.term)
		if places&diff.InTest != 0 {
			m.testPhrases += run.phraseRarity(p)
		}
		if places&^diff.InTest == 0 {
			continue
		}
		m.errors, m.phrases = m.errors+p.at(inError), m.phrases+run.phraseRarity(p)
		if p.start < stretch.end {
			stretch.end, stretch.places = p.end, stretch.places|p.places
		} else {
			stretch = p
		}
		if stretch.end-stretch.start > m.longest.end-m.longest.start {
			m.longest = stretch
		}
	}
	m.errors /= stated + 1
}
