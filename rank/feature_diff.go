package rank

import (
	"strings"

	"github.com/git-easylink/git-easylink/internal/text/words"
)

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
