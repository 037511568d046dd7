// Package clues reads what people paste when they report a fault: prose, log excerpts and stack traces.
package clues

import (
	"regexp"
	"slices"
	"strings"
)

// Report is a text, sorted by what its parts can tell.
type Report struct {
	Prose  string    // all but the frames, without timestamps, addresses and ids
	Errors []string  // the lines of Prose that state an error, each from its type or level on
	Traces [][]Frame // each with the innermost call first, and without the frames of runtimes and libraries
}

// A report with more repeats itself, as a thread dump or a log does.
const (
	mostErrors    = 6
	mostTraces    = 6
	mostFrames    = 30
	mostLineBytes = 1000
)

// Read sorts a text. Its time is linear in the text's length.
func Read(text string) (r Report) {
	var prose strings.Builder
	var traces traceReader
	seen := map[string]bool{}
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if len(line) > mostLineBytes {
			prose.WriteString(withoutNoise(line) + "\n")
			continue
		}
		// A log says the same many times, but for its numbers.
		if line = withoutNoise(traces.read(line)); line == "" || seen[line] {
			continue
		}
		seen[line] = true
		prose.WriteString(line + "\n")
		if stated := errorIn(line); stated != "" && len(r.Errors) < mostErrors && !slices.Contains(r.Errors, stated) {
			r.Errors = append(r.Errors, stated)
		}
	}
	traces.end()
	r.Prose, r.Traces = prose.String(), traces.done
	return r
}

var errorStart = regexp.MustCompile(`\w*(?:Exception|Error)(?::|$)|\b(?:ERROR|FATAL|SEVERE|WARN(?:ING)?)\b|(?i:\b(?:panic|fatal|error|assertion failed)):`)

func errorIn(line string) string {
	// The pattern is slow, and most lines have none of its words.
	if !slices.ContainsFunc([]string{"xception", "rror", "ERROR", "FATAL", "SEVERE", "WARN", "anic:", "atal:", "failed:"},
		func(part string) bool { return strings.Contains(line, part) }) {
		return ""
	}
	all := errorStart.FindAllStringIndex(line, 4)
	if len(all) == 0 {
		return ""
	}
	stated := line[all[len(all)-1][0]:]
	return strings.ToValidUTF8(stated[:min(len(stated), 200)], "")
}

// withoutNoise drops the words that differ from one run to the next.
func withoutNoise(line string) string {
	fields := strings.Fields(line)
	kept := fields[:0]
	for _, field := range fields {
		if mayVary(field) {
			field = varying.ReplaceAllString(field, "")
		}
		if field != "" {
			kept = append(kept, field)
		}
	}
	return strings.Join(kept, " ")
}

// mayVary spares the slow pattern the words with too few digits for it.
func mayVary(field string) bool {
	digits := 0
	for i := range len(field) {
		if field[i] >= '0' && field[i] <= '9' {
			digits++
		}
	}
	return digits >= 5 || digits > 0 && strings.Contains(field, "@")
}

var varying = regexp.MustCompile(`\d{4}[-/]\d\d[-/]\d\dT?|\d\d?:\d\d:\d\d[.,\d]*Z?|` + // a date, a time
	`\b\d{1,3}(?:\.\d{1,3}){3}:\d+|0x[[:xdigit:]]{9,}|@[[:xdigit:]]{5,8}\b|` + // an address
	`\b[[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}\b|\b[[:xdigit:]]{12,}\b`) // an id
