package cite

import (
	"regexp"
	"strings"
	"unicode"
)

var (
	revertLine = regexp.MustCompile(`(?i)\breverts\s+commit\s+([0-9a-f]{7,64})\b`)
	pickLine   = regexp.MustCompile(`\(cherry[ -]picked from (?:commit )?([0-9a-f]{7,64})\)`)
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

// Reverted returns the ids, perhaps abbreviated, of the commits that a message says it reverts.
func Reverted(message string) []string {
	if !strings.Contains(message, "everts") && !strings.Contains(message, "EVERTS") {
		return nil
	}
	return captures(revertLine, message)
}

// PickedFrom returns the ids in a message's cherry-pick trailers, the original first.
func PickedFrom(message string) []string {
	if !strings.Contains(message, "picked from") {
		return nil
	}
	return captures(pickLine, message)
}

func captures(pattern *regexp.Regexp, text string) (found []string) {
	for _, m := range pattern.FindAllStringSubmatch(text, -1) {
		found = append(found, strings.ToLower(m[1]))
	}
	return found
}

// Unwrap peels the Revert "…" and Reapply "…" that git puts around a subject.
// It returns the original subject and how often that was undone: an odd count is a revert.
func Unwrap(subject string) (original string, undone int) {
	layers := 0
	for ; ; layers++ {
		if inner, ok := strings.CutPrefix(subject, `Revert "`); ok {
			subject, undone = inner, undone+1
		} else if inner, ok := strings.CutPrefix(subject, `Reapply "`); ok {
			subject, undone = inner, undone+2
		} else {
			break
		}
	}
	// A subject that was cut short has lost its closing quotes.
	for range min(layers, strings.Count(subject, `"`)) {
		subject = subject[:strings.LastIndexByte(subject, '"')]
	}
	return subject, undone
}
