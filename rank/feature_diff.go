package rank

import (
	"context"
	"math"
	"strings"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/text/diff"
	"github.com/git-easylink/git-easylink/internal/text/words"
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

// ofDiff makes a feature that is known only where the diff has been read.
func ofDiff(name string, width int, measure func(*ranking, *diffMatch, inputs), phrase func(*ranking, *diffMatch) string) feature {
	return feature{
		name: name, width: width, costly: true,
		measure: func(run *ranking, c *candidate, out inputs) {
			if c.diffMatch != nil {
				measure(run, c.diffMatch, out)
			}
		},
		phrase: func(run *ranking, c *candidate) string {
			if c.diffMatch == nil || phrase == nil {
				return ""
			}
			return phrase(run, c.diffMatch)
		},
	}
}

var diffFeatures = []feature{
	ofDiff("diff kind", 7, func(_ *ranking, m *diffMatch, out inputs) {
		l, all := m.lines, float64(m.lines.All())
		out.set(1, magnitude(int(l.Code)), magnitude(m.lines.All()), indicator(float64(l.Tests) == all), indicator(l.Code == 0 && l.Comments > 0),
			indicator(l.Disabling > 0 && l.Code == 0), float64(l.Versions)/all)
	}, nil),
	ofDiff("diff's words", 7, func(_ *ranking, m *diffMatch, out inputs) {
		out.set(2*m.title, 5*m.cosine, 2*magnitude(6*m.names), 2*m.name.weight, 2*m.newName.weight, m.nearby.weight, 2*m.function.weight)
	}, func(run *ranking, m *diffMatch) string {
		switch best := max(m.function.weight, m.newName.weight, m.name.weight/2); {
		case best < 0.15:
			return ""
		case best == m.function.weight:
			return "changes `" + m.function.word + "`, " + run.wordedFor("which the issue names", "which you name")
		case best == m.newName.weight:
			return "adds `" + m.newName.word + "`, " + run.wordedFor("which the issue names", "which you name")
		}
		return "changes a line with `" + m.name.word + "`"
	}),
	ofDiff("diff's phrases", 2, func(_ *ranking, m *diffMatch, out inputs) { out.set(3*m.errors, 2*magnitude(4*m.phrases)) },
		func(run *ranking, m *diffMatch) string {
			const mostQuoted = 60
			quoted := unlessEmpty(`"`, strings.TrimSpace(words.Clip(run.text.prose[m.longest.start:m.longest.end], mostQuoted)), `"`)
			if m.longest.places&inError != 0 {
				return "changes the code at the error " + quoted
			}
			return unlessEmpty("its diff has ", quoted, "")
		}),
	ofDiff("diff's tests", 4, func(_ *ranking, m *diffMatch, out inputs) {
		out.set(2*m.titleInTests, 5*m.testCosine, 2*magnitude(6*m.testNames), 2*magnitude(2*m.testPhrases))
	}, func(run *ranking, m *diffMatch) string {
		if m.testPhrases < 1 {
			return ""
		}
		return run.wordedFor("its test repeats the issue's example", "its test repeats your words")
	}),
	ofDiff("diff's frames", 2, func(run *ranking, m *diffMatch, out inputs) {
		if m.frame != nil {
			out.set(2*m.frame.weight, 1)
		}
	}, func(_ *ranking, m *diffMatch) string {
		if m.frame == nil {
			return ""
		}
		return "changes `" + m.frame.Function + "`, " + m.frame.place()
	}),
}

func (f *frame) place() string {
	if f.weight == 1 {
		return "the top frame of the trace"
	}
	return "a frame of the trace"
}
