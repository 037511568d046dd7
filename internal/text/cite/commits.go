package cite

import (
	"strings"
	"unicode"
)

// Subject is a message's first line.
func Subject(message string) string {
	subject, _, _ := strings.Cut(message, "\n")
	return strings.TrimSpace(subject)
}

// Headline is the line to show for a message: its subject, unless that holds nothing but references.
func Headline(message string) string {
	for line := range strings.Lines(message) {
		if saysMore(line) && PickedFrom(line) == nil && !strings.HasPrefix(line, "git-svn-id:") {
			return strings.TrimSpace(line)
		}
	}
	return Subject(message)
}

// saysMore reports a letter outside a line's references.
func saysMore(line string) bool {
	from := 0
	for ref := range Scan(line) {
		if strings.ContainsFunc(line[from:max(from, ref.Start)], unicode.IsLetter) {
			return true
		}
		from = ref.End
	}
	// A version number is a subject too.
	return strings.ContainsFunc(line[from:], unicode.IsLetter) || from == 0 && strings.TrimSpace(line) != ""
}
