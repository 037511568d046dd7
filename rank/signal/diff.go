package signal

import (
	"strings"

	"github.com/git-easylink/git-easylink/internal/text/words"
	"github.com/git-easylink/git-easylink/rank/learn"
	"github.com/git-easylink/git-easylink/rank/retrieve"
)

// ofDiff makes a signal that is known only where the diff has been read.
func ofDiff(name, columns string, measure func(*Evidence, *diffMatch, values), phrase func(*Evidence, *diffMatch) string) signal {
	return signal{
		name: name, columns: columns, costly: true,
		measure: func(run *Evidence, c *Candidate, out values) {
			if c.diffMatch != nil {
				measure(run, c.diffMatch, out)
			}
		},
		phrase: func(run *Evidence, c *Candidate) string {
			if c.diffMatch == nil || phrase == nil {
				return ""
			}
			return phrase(run, c.diffMatch)
		},
	}
}

var diffSignals = []signal{
	ofDiff("diff_kind", "read code_lines all_lines only_tests only_comments disables_test version_lines", func(_ *Evidence, m *diffMatch, out values) {
		l, all := m.lines, float64(max(1, m.lines.All()))
		out.set(1, learn.Magnitude(int(l.Code)), learn.Magnitude(m.lines.All()), learn.Indicator(float64(l.Tests) == all), learn.Indicator(l.Code == 0 && l.Comments > 0),
			learn.Indicator(l.Disabling > 0 && l.Code == 0), float64(l.Versions)/all)
	}, nil),
	ofDiff("diff_words", "title cosine names best_name new_name nearby_name function", func(_ *Evidence, m *diffMatch, out values) {
		out.set(2*m.title, 5*m.cosine, 2*learn.Magnitude(6*m.names), 2*m.name.weight, 2*m.newName.weight, m.nearby.weight, 2*m.function.weight)
	}, func(run *Evidence, m *diffMatch) string {
		switch best := max(m.function.weight, m.newName.weight, m.name.weight/2); {
		case best < 0.15:
			return ""
		case best == m.function.weight:
			return "changes `" + m.function.Word + "`, " + run.wordedFor("which the issue names", "which you name")
		case best == m.newName.weight:
			return "adds `" + m.newName.Word + "`, " + run.wordedFor("which the issue names", "which you name")
		}
		return "changes a line with `" + m.name.Word + "`"
	}),
	ofDiff("diff_phrases", "errors all", func(_ *Evidence, m *diffMatch, out values) { out.set(3*m.errors, 2*learn.Magnitude(4*m.phrases)) },
		func(run *Evidence, m *diffMatch) string {
			const mostQuoted = 60
			quoted := unlessEmpty(`"`, strings.TrimSpace(words.Clip(run.Text.Prose[m.longest.Start:m.longest.End], mostQuoted)), `"`)
			if m.longest.Places&retrieve.InError != 0 {
				return "changes the code at the error " + quoted
			}
			return unlessEmpty("its diff has ", quoted, "")
		}),
	ofDiff("diff_quote", "removed added", func(_ *Evidence, m *diffMatch, out values) {
		out.set(2*learn.Indicator(m.removesQuote), 2*learn.Indicator(m.addsQuote))
	}, func(run *Evidence, m *diffMatch) string {
		switch quotes := run.wordedFor("the issue quotes", "you quote"); {
		case m.removesQuote:
			return "removes a line that " + quotes
		case m.addsQuote:
			return "adds a line that " + quotes
		}
		return ""
	}),
	ofDiff("diff_tests", "title cosine names phrases", func(_ *Evidence, m *diffMatch, out values) {
		out.set(2*m.titleInTests, 5*m.testCosine, 2*learn.Magnitude(6*m.testNames), 2*learn.Magnitude(2*m.testPhrases))
	}, func(run *Evidence, m *diffMatch) string {
		if m.testPhrases < 1 {
			return ""
		}
		return run.wordedFor("its test repeats the issue's example", "its test repeats your words")
	}),
	ofDiff("diff_frames", "weight any", func(run *Evidence, m *diffMatch, out values) {
		if m.frame != nil {
			out.set(2*m.frame.Weight, 1)
		}
	}, func(_ *Evidence, m *diffMatch) string {
		if m.frame == nil {
			return ""
		}
		return "changes `" + m.frame.Function + "`, " + placeOf(m.frame)
	}),
}

func placeOf(f *retrieve.Frame) string {
	if f.Weight == 1 {
		return "the top frame of the trace"
	}
	return "a frame of the trace"
}
