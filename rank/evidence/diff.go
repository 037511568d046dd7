package evidence

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/git-easylink/git-easylink/internal/text/limit"
)

// hunk is the lines of one part of a diff that have something to read.
type hunk struct {
	path  string
	lines []line
}

type line struct {
	sign   byte // '+', '-' or ' '
	number int  // in the file after the commit
	text   string
}

const longestLine = 1000 // bytes; a longer one is data

// parseDiff reads git's unified diff, which may be cut anywhere.
func parseDiff(diff string) (hunks []hunk) {
	path, inHunk, number := "", false, 0
	for text := range strings.Lines(diff) {
		switch sign := text[0]; {
		case strings.HasPrefix(text, "diff "):
			inHunk = false
		case sign == '@':
			_, after, _ := strings.Cut(text, "+")
			_, _ = fmt.Sscanf(after, "%d", &number)
			hunks, inHunk = append(hunks, hunk{path: path}), true
		case !inHunk && (strings.HasPrefix(text, "--- ") || strings.HasPrefix(text, "+++ ")):
			path = pathIn(text[4:], path)
		case inHunk && strings.IndexByte("+- \n", sign) >= 0: // git may be set to drop the blank before an empty line
			if h := &hunks[len(hunks)-1]; isWorthReading(text[1:]) {
				h.lines = append(h.lines, line{sign, number, text[1:]})
			}
			if sign != '-' {
				number++
			}
		}
	}
	return hunks
}

// isWorthReading leaves out lone brackets, and the head of a file, whose imports name everything.
func isWorthReading(text string) bool {
	isHead := strings.HasPrefix(text, "import ") || strings.HasPrefix(text, "package ") || strings.Contains(text, " the License")
	return !isHead && len(text) <= longestLine && strings.ContainsFunc(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}

// pathIn reads a file's name in a diff's header. A deleted file keeps the name that it had.
func pathIn(name, before string) string {
	name = strings.TrimRight(name, "\t\n")
	if unquoted, err := strconv.Unquote(name); err == nil {
		name = unquoted
	}
	if name == "/dev/null" {
		return before
	}
	_, name, _ = strings.Cut(name, "/")
	return name
}

// windowOf copies some lines out of a diff, so that the rest can be freed.
func windowOf(path string, lines []line) Window {
	w, indent := Window{Path: limit.Text(path, limit.Field), Line: lines[0].number}, longestLine
	texts := make([]string, len(lines))
	for i, l := range lines {
		texts[i] = strings.ReplaceAll(strings.TrimRightFunc(l.text, unicode.IsSpace), "\t", "  ")
		indent = min(indent, len(texts[i])-len(strings.TrimLeft(texts[i], " ")))
	}
	for i, l := range lines {
		const longestShown = 160
		w.Lines = append(w.Lines, clip(string(l.sign)+strings.ToValidUTF8(texts[i][indent:], "\uFFFD"), longestShown))
	}
	return w
}
