// Package term writes to terminals: harmless text, colour, paging and progress.
package term

import (
	"fmt"
	"strings"
	"time"
	"unicode"

	"github.com/mattn/go-runewidth"
)

// Line makes untrusted text one harmless line: no escape sequence, line break
// or change of writing direction survives.
func Line(text string) string {
	return strings.Join(strings.Fields(Text(text)), " ")
}

// Text is Line for text that keeps its line breaks and tabs.
func Text(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\t':
			return r
		case unicode.IsSpace(r):
			return ' '
		case unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r):
			return unicode.ReplacementChar
		}
		return r
	}, strings.ReplaceAll(text, "\r\n", "\n"))
}

// Fit cuts a line to a width in columns.
func Fit(line string, width int) string { return runewidth.Truncate(line, width, "…") }

// Wrap breaks a line at blanks into lines of a width in columns. A longer word stays whole.
func Wrap(line string, width int) (lines []string) {
	for word := range strings.FieldsSeq(line) {
		if last := len(lines) - 1; last >= 0 && runewidth.StringWidth(lines[last]+" "+word) <= width {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}

// Chance spells a confidence in percent, rounded down. A guess is never certain.
func Chance(confidence float64) string { return fmt.Sprintf("%d%%", min(int(confidence*100), 99)) }

// Count spells a number with its noun: "1 commit", "2,718 commits".
func Count(n int, noun string) string {
	digits := fmt.Sprint(n)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	if stem, found := strings.CutSuffix(noun, "ry"); found && n != 1 {
		noun = stem + "ries"
	} else if n != 1 {
		noun += "s"
	}
	return digits + " " + noun
}

// Age spells an age, roughly.
func Age(age time.Duration) string {
	switch {
	case age >= 48*time.Hour:
		return Count(int(age.Hours()/24), "day")
	case age >= time.Hour:
		return Count(int(age.Hours()), "hour")
	case age >= time.Minute:
		return Count(int(age.Minutes()), "minute")
	}
	return "under a minute"
}
