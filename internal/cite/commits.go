package cite

import (
	"regexp"
	"strings"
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
