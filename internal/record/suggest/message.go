package suggest

import (
	"slices"
	"strings"
)

// message is the file that git is about to open in the editor.
type message struct {
	lines   []string
	mark    string // what starts a comment
	at      int    // the line before which ours go
	written string // what the commit would say so far
}

// autoMarks are those from which git picks when core.commentChar is auto.
const autoMarks = "#;@!$%^&|:"

// readMessage finds git's own comments, which are the last, and reports whether there are any that it will drop.
// Lines that follow their first paragraph share their fate: that paragraph may be the scissors.
func readMessage(content, mark string) (message, bool) {
	m := message{lines: slices.Collect(strings.Lines(content))}
	last := -1
	for i, line := range m.lines {
		if line == mark+"\n" || mark == "auto" && len(line) == 2 && line[1] == '\n' && strings.Contains(autoMarks, line[:1]) {
			last, m.mark = i, strings.TrimSuffix(line, "\n")
		}
	}
	if last < 0 {
		return message{}, false
	}
	isComment := func(line string) bool { return strings.HasPrefix(line, m.mark) }
	start := last
	for start > 0 && isComment(m.lines[start-1]) {
		start--
	}
	m.at = start + slices.Index(m.lines[start:], m.mark+"\n") + 1
	// Only this sentence tells a hook of --cleanup=whitespace or verbatim.
	if strings.Contains(strings.Join(m.lines[start:m.at], ""), "will be kept") {
		return message{}, false
	}
	m.written = strings.Join(slices.DeleteFunc(slices.Clone(m.lines[:start]), isComment), "")
	return m, true
}

func (m message) withComments(comments []string) string {
	added := m.mark + strings.Join(comments, "\n"+m.mark) + "\n"
	return strings.Join(m.lines[:m.at], "") + added + strings.Join(m.lines[m.at:], "")
}
