package clues

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// Signature is what stays the same each time that an error is reported.
type Signature struct {
	message string // as fixedWords spells it
	frame   Frame  // where it was thrown, if the message says too little
}

var (
	logPrefix = regexp.MustCompile(`^(?:ERROR|FATAL|SEVERE|WARN(?:ING)?)\b(?:.*\] -?)?`)
	errorType = regexp.MustCompile(`^[A-Za-z]+: `) // and not a code, such as E5108
)

// SignatureOf reads a pasted error, or takes a single line for a message. A bare "NullPointerException" has none.
func SignatureOf(text string) (_ Signature, ok bool) {
	const tellingWords = 3
	report := Read(text)
	// An exception says more than the line of the log that brings it.
	stated := slices.Concat(slices.DeleteFunc(slices.Clone(report.Errors), logPrefix.MatchString), report.Errors)
	if len(stated) == 0 && strings.Count(report.Prose, "\n") == 1 {
		stated = []string{report.Prose}
	}
	if len(stated) == 0 {
		return Signature{}, false
	}
	line := logPrefix.ReplaceAllString(stated[0], "")
	for _, message := range []string{errorType.ReplaceAllString(line, ""), line} {
		if message = fixedWords(message); len(strings.Fields(message)) >= tellingWords {
			return Signature{message: message}, true
		}
	}
	if len(report.Traces) == 0 {
		return Signature{}, false
	}
	return Signature{fixedWords(line), report.Traces[0][0]}, true
}

// String gives its words.
func (s Signature) String() string { return s.message + " " + s.frame.File + " " + s.frame.Function }

// IsIn reports a text that has the same error.
func (s Signature) IsIn(text string) bool {
	// The start may be that of a type, which the text has with its package.
	if !strings.Contains(fixedWords(text)+" ", s.message+" ") {
		return false
	}
	return s.frame == Frame{} || slices.ContainsFunc(Read(text).Traces, func(trace []Frame) bool { return trace[0] == s.frame })
}

// fixedWords keeps the words of a text in small letters, without punctuation and what differs from run to run: numbers, paths and addresses.
func fixedWords(text string) string {
	var kept []string
	for field := range strings.FieldsSeq(strings.ToLower(text)) {
		word := strings.TrimFunc(field, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
		if word != "" && !unicode.IsDigit(rune(word[0])) && !strings.ContainsAny(field, `/\@`) {
			kept = append(kept, word)
		}
	}
	return strings.Join(kept, " ")
}
