package diff

import (
	"bytes"
	"slices"
)

const mostFunctionLines = 400

// enclosingFunction names the function that holds a line, or is "". It knows no
// language: it walks up through ever less indented lines until one reads as a declaration.
func enclosingFunction(lines [][]byte, at int) string {
	depth := indentOf(lines[at]) + 1
	for i := at; i >= max(0, at-mostFunctionLines) && depth > 0; i-- {
		line := bytes.TrimSpace(lines[i])
		// A lone brace, the end of a long list of parameters, a label or a comment stands outside the nesting.
		if indent := indentOf(lines[i]); indent < depth && len(line) > 1 && line[0] != ')' && line[0] != '#' && !isComment(line) &&
			(line[len(line)-1] != ':' || bytes.IndexByte(line, ' ') > 0) {
			if name := declared(line, indent == 0); name != "" {
				return name
			}
			depth = indent
		}
	}
	return ""
}

func indentOf(line []byte) int { return len(line) - len(bytes.TrimLeft(line, " \t")) }

var statements = []string{"if", "else", "elif", "for", "foreach", "while", "switch", "case", "catch", "except", "try", "with",
	"return", "throw", "raise", "new", "synchronized", "assert", "go", "defer", "await", "do", "class"}

// declared returns the name of the function that a line declares, or "".
func declared(line []byte, outermost bool) string {
	if hasPrefix(line, "func (") { // Go's receiver
		_, line, _ = bytes.Cut(line, []byte(")"))
		outermost = true
	}
	head, _, found := bytes.Cut(line, []byte("("))
	names := bytes.FieldsFunc(head, func(r rune) bool {
		return r != '_' && r != '$' && (r|0x20 < 'a' || r|0x20 > 'z') && (r < '0' || r > '9')
	})
	if !found || len(names) == 0 || line[len(line)-1] == ';' || line[0] == '@' || slices.Contains(statements, string(names[0])) {
		return ""
	}
	last := string(names[len(names)-1])
	switch {
	case last == "function" && len(names) > 1: // name = function(, or name: function(
		return string(names[len(names)-2])
	case last == "function" || last == "func" || bytes.ContainsAny(head, `="+`):
		return ""
	case len(names) > 1 && bytes.IndexByte(head, ' ') > 0 && !bytes.Contains(head, []byte("."+last)),
		bytes.IndexByte(head, '.') < 0 && (outermost || line[len(line)-1] == '{'):
		return last
	}
	return ""
}
