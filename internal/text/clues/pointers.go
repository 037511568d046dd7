package clues

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/git-easylink/git-easylink/internal/text/cite"
)

// Pointer is a place in an issue's text that may name a commit, a pull request or another issue. One of the first four is set.
type Pointer struct {
	Commit   string // the start of an id
	Revision int    // Subversion's
	Pull     int
	Issue    string // APP-12, or #12, which may be a pull request too

	Fixing  bool // the words around it speak of a fix or a duplicate
	Causing bool // or of what brought the fault about, or of where it shows
}

// Name spells a pointer to commits as index.History.Named takes it. It is "" for an issue's key.
func (p Pointer) Name() string {
	switch {
	case p.Revision != 0:
		return "r" + strconv.Itoa(p.Revision)
	case p.Pull != 0:
		return "#" + strconv.Itoa(p.Pull)
	case strings.HasPrefix(p.Issue, "#"):
		return p.Issue
	}
	return p.Commit
}

const (
	mostPointers = 40
	contextBytes = 70
)

var (
	commitOrRevision = regexp.MustCompile(`\b(?:([0-9a-f]{7,40})|(?i:r|rev\.? ?|revision[ :=#]*|changeset[ :/]*|cs=)([0-9]{3,8}))\b|\b(?:PR|(?i:pull request)) ?#?([0-9]{1,7})\b`)
	fixing           = regexp.MustCompile(`(?i)fix|commit+ed|merged|pushed|applied|resolv|solve|dup|same (as|issue|problem)|covered|addressed|implemented|done (in|as|with)|part of|supersede|\bPR\b|pull request`)
	causing          = regexp.MustCompile(`(?i)caus|introduc|regress|broke|bisect|\bsince\b|\bafter\b|reproduc|tested|\bnot\b|n't`)
)

// Pointers lists what a text may point at, by form alone. The caller knows which of them exist.
func Pointers(text string) (found []Pointer) {
	add := func(p Pointer, start, end int) {
		if len(found) < mostPointers {
			before := text[max(0, start-contextBytes):start]
			around := before + text[end:min(len(text), end+contextBytes/2)]
			p.Fixing, p.Causing = fixing.MatchString(around), causing.MatchString(before[strings.LastIndex(before, ". ")+1:])
			found = append(found, p)
		}
	}
	for ref := range cite.Scan(text) {
		if ref.Pull {
			add(Pointer{Pull: ref.Number}, ref.Start, ref.End)
		} else if ref.Project != "" {
			add(Pointer{Issue: ref.Project + "-" + strconv.Itoa(ref.Number)}, ref.Start, ref.End)
		} else if ref.Start > 0 && text[ref.Start-1] != '\n' || !strings.Contains(text, "#0 ") { // not a frame's number
			add(Pointer{Issue: "#" + strconv.Itoa(ref.Number)}, ref.Start, ref.End)
		}
	}
	at := 0
	for line := range strings.Lines(text) {
		if mayHoldID(line) {
			for _, m := range commitOrRevision.FindAllStringSubmatchIndex(line, mostPointers) {
				group := func(n int) string { return line[max(0, m[2*n]):max(0, m[2*n+1])] }
				p := Pointer{Commit: group(1)}
				p.Revision, _ = strconv.Atoi(group(2))
				p.Pull, _ = strconv.Atoi(group(3))
				add(p, at+m[0], at+m[1])
			}
		}
		at += len(line)
	}
	return found
}

// mayHoldID spares the slow pattern most lines.
func mayHoldID(line string) bool {
	return strings.ContainsAny(line, "0123456789") && !strings.Contains(line, ".java:")
}
