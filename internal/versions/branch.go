package versions

import (
	"slices"
	"strconv"
	"strings"
)

var (
	// A branch that has only such words and a number holds a line of releases.
	lineWords = []string{"x", "branch", "maint", "maintenance", "support", "dev", "series", "line", "fixes", "main", "master"}
	// These name such a branch with no number too.
	standingWords = []string{"stable", "lts", "maint", "maintenance", "release", "production"}
)

// farAhead is more major versions than any branch is ahead of the latest tag.
const farAhead = 20

// LineOfBranch reads the releases that a branch is for from its name: "branch-3.8" and
// "APP_3_8_X" are for the line "3.8", "3.x" is for "3", and "stable" for "".
func (t *Tags) LineOfBranch(branch string) (product, line string, ok bool) {
	tokens := tokenize(strings.ToLower(branch))
	start, end := findNumber(tokens)
	if start == end {
		return t.Main, "", len(tokens) == 1 && slices.Contains(standingWords, tokens[0].text)
	}
	var v Version
	if !v.readNumbers(tokens[start:end]) || len(without(without(tokens[end:], fillers), lineWords)) > 0 {
		return "", "", false
	}
	if product = t.present(join(without(without(tokens[:start], fillers), lineWords), "-")); product == "" {
		product = t.Main
	}
	p := t.products[product]
	switch {
	case p == nil && product != t.Main:
	case p != nil && v.Numbers[0] > p.last.line()[0]+farAhead: // an issue's number, as in APP-9381_3
	case v.written == 1:
		// "APP-123" is an issue's branch.
		spelledAsLine := end < len(tokens) || len(without(tokens[:start], lineWords)) < start || start > 0 && slices.Contains(fillers, tokens[start-1].text)
		return product, strconv.Itoa(v.Numbers[0]), spelledAsLine
	case v.written == 2 || end < len(tokens) || p == nil || !p.finals[v.key()]:
		// A branch for one release, as release/1.2.3, is done with once that is tagged.
		return product, v.Line(), true
	}
	return "", "", false
}

// OnLine reports a version of a line as LineOfBranch names it.
func (v Version) OnLine(line string) bool {
	return line != "" && len(v.Numbers) > 0 && (v.Line() == line || strconv.Itoa(v.Numbers[0]) == line)
}
