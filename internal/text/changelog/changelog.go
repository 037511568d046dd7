// Package changelog reads the entries and headings of a change log.
package changelog

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

var patterns = sync.OnceValue(func() (p struct{ item, heading *regexp.Regexp }) {
	p.item = regexp.MustCompile(`^\s*([-*+•o] |#\d+:|\d+\. )`)
	// A name of up to three words, the version, and perhaps a date or a link.
	p.heading = regexp.MustCompile(`(?i)^(?:[#=]+ *)?\[?(?:[a-z]+ ){0,3}?\[?(?:v?(\d+(?:\.\d+)+[-.\w]*)|unreleased|not yet released)\]?[:,]?(?:\s+[-–(/#=:[].*|\(.*|\s+\S*\d.*)?\s*$`)
	return p
})

// Entry returns the item of a list, or else the paragraph, that a line is in.
func Entry(lines []string, at int) string {
	const reach, longest = 4, 1000
	isBlank := func(i int) bool { return strings.Trim(lines[i], " \t\r=-^+~") == "" }
	first, last := at, at
	for first > max(0, at-reach) && !patterns().item.MatchString(lines[first]) && !isBlank(first-1) {
		first--
	}
	for last+1 < min(len(lines), at+reach) && !patterns().item.MatchString(lines[last+1]) && !isBlank(last+1) {
		last++
	}
	entry := strings.Join(lines[first:last+1], "\n")
	return strings.Clone(entry[:min(len(entry), longest)])
}

// Version returns the version in the nearest heading above a line, or "" if that is of unreleased changes or there is none.
func Version(lines []string, at int) string {
	const longest = 200
	for _, line := range slices.Backward(lines[:at]) {
		if len(line) < longest && !patterns().item.MatchString(line) {
			if m := patterns().heading.FindStringSubmatch(line); m != nil {
				return strings.Clone(m[1])
			}
		}
	}
	return ""
}
