package cite

import (
	"slices"
	"strings"
)

// listedCommit is one commit that a squash's message lists.
type listedCommit struct {
	span
	subject string
}

// listedCommits splits a message at each item of a list, and at each "commit ID" of git's. The subject is the first.
func listedCommits(message string) []listedCommit {
	subject, _ := cutPull(Subject(message))
	commits, at, inHeader := []listedCommit{{subject: subject}}, 0, false
	for line := range strings.Lines(message) {
		last := &commits[len(commits)-1]
		id, isHeader := strings.CutPrefix(strings.TrimSpace(line), "commit ")
		switch {
		case at == 0:
		case isHeader && IsID(id):
			commits, inHeader = append(commits, listedCommit{span: span{start: at}}), true
		case inHeader && strings.HasPrefix(line, "    "):
			last.subject, inHeader = strings.TrimSpace(line), false
		case strings.HasPrefix(line, "* ") || strings.HasPrefix(line, "- "):
			commits = append(commits, listedCommit{span{start: at}, strings.TrimSpace(line[2:])})
		}
		at += len(line)
		commits[len(commits)-1].end = at
	}
	return commits
}

// cancelled returns the parts of a squash's message that are about a commit and its revert, which leave nothing behind.
func cancelled(message string) (spans []span) {
	if _, body, _ := strings.Cut(message, "\n"); !mayRevert(body) {
		return nil
	}
	commits, seen := listedCommits(message), map[string]bool{}
	for _, c := range commits[1:] {
		original, undone := c.original()
		if undone%2 == 0 || original == "" || seen[original] || len(seen) == maxNames {
			continue
		}
		seen[original] = true
		var about []span
		standing := 0
		for i, other := range commits {
			if text, undone := other.original(); hasPhrase(text, original) {
				// The squash's own subject only repeats one of the list.
				if about = append(about, other.span); i > 0 {
					standing += 1 - 2*(undone%2)
				}
			}
		}
		if standing == 0 {
			spans = append(spans, about...)
		}
	}
	slices.SortFunc(spans, func(a, b span) int { return a.start - b.start })
	return spans
}

// original returns the subject that a listed commit is about, and how often that was undone.
func (c listedCommit) original() (subject string, undone int) {
	subject, undone = Unwrap(c.subject)
	if undone == 0 && hasWordStart(c.subject[:min(len(c.subject), 8)], "revert", "undo", "back", "roll") {
		if object, announced := RevertObject(c.subject); announced {
			subject, undone = object, 1
		}
	}
	return strings.TrimRight(subject, ".…"), undone
}

// hasPhrase does not take APP-1 for the start of APP-12.
func hasPhrase(text, part string) bool {
	_, rest, found := strings.Cut(text, part)
	return found && (rest == "" || !isDigit(rest[0]))
}
