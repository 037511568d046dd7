package evidence

import (
	"encoding/json"
	"regexp"
	"slices"
	"sort"
	"strings"

	"github.com/git-easylink/git-easylink/internal/text/limit"
	"github.com/git-easylink/git-easylink/issues"
)

// Each text may take a number of shares, and the budget decides how many bytes a share is.
const (
	leastShare = 40
	mostShare  = 600

	askedShares   = 12 // of the issue's description, and as many of its comments; or of the commit that is asked about
	windowsShares = 2
)

// Readable cuts the evidence to what a person or an agent takes in at once: 24 KB as JSON.
func (e *Evidence) Readable() *Evidence {
	cut, _ := e.Within(24<<10, func(e *Evidence) int {
		encoded, _ := json.Marshal(e)
		return len(encoded)
	})
	return cut
}

// Within cuts the longest texts until the size of the whole is within a budget. If that is not enough, it returns the shortest form.
func (e *Evidence) Within(budget int, size func(*Evidence) int) (cut *Evidence, fits bool) {
	spare := sort.Search(mostShare-leastShare+1, func(extra int) bool { return size(e.cut(leastShare+extra)) > budget })
	return e.cut(leastShare + max(spare-1, 0)), spare > 0
}

// shareAt gives the best guesses, of which one is usually right, more room than the last.
func shareAt(place, share int) int { return share*3/4 + share*4/(place+3) }

func (e *Evidence) cut(share int) *Evidence {
	cut := &Evidence{sought: e.sought}
	if e.Issue != nil {
		cut.Issue = new(e.Issue.cut(askedShares * share))
	}
	if e.Commit != nil {
		cut.Commit = new(e.Commit.cut(askedShares * share))
	}
	for i, c := range e.Commits {
		cut.Commits = append(cut.Commits, c.cut(shareAt(i, share)))
	}
	for i, issue := range e.Issues {
		cut.Issues = append(cut.Issues, issue.cut(2*shareAt(i, share)))
	}
	return cut
}

func (i Issue) cut(room int) Issue {
	const longestTitle, shortestComment = 300, 150
	i.Title, i.Body = clip(i.Title, longestTitle), bothEnds(i.Body, room)
	// A discussion ends with its fix, so the last comments come first, and leave what they do not need to the others.
	all := i.Comments
	i.Comments = nil
	for at, comment := range slices.Backward(all) {
		if room < shortestComment {
			break
		}
		comment.Body = bothEnds(comment.Body, max(shortestComment, room/min(at+1, 3)))
		i.Comments, room = append([]issues.Comment{comment}, i.Comments...), room-len(comment.Body)
	}
	return i
}

func (c Commit) cut(share int) Commit {
	const subject, bytesAFile = 50, 60
	c.Message, c.Merge = clip(tidy(c.Message, subject+share), subject+share), clip(tidy(c.Merge, share), share)
	c.Files = c.Files[:min(len(c.Files), 1+share/bytesAFile)]
	room, all := windowsShares*share, c.Windows
	c.Windows = nil
	for _, w := range all {
		// The best window is worth going over for.
		if room -= len(strings.Join(w.Lines, "")); room >= 0 || c.Windows == nil && room >= -windowsShares*share {
			c.Windows = append(c.Windows, w)
		}
	}
	return c
}

var (
	blanks     = regexp.MustCompile(`[^\S\n]+`)
	lineBreaks = regexp.MustCompile(` ?\n\s*`)
)

// tidy drops the indentation and the empty lines of a text. It reads only what could fill some room.
func tidy(text string, room int) string {
	text = limit.Text(text, 4*room)
	return strings.TrimSpace(lineBreaks.ReplaceAllString(blanks.ReplaceAllString(text, " "), "\n"))
}

func clip(text string, room int) string {
	if len(text) <= room {
		return text
	}
	return limit.Text(text, room) + "…"
}

// bothEnds leaves out the middle of a long text, which is where a pasted log lies.
func bothEnds(text string, room int) string {
	start := tidy(text, room)
	if len(start) <= room && len(text) <= 4*room {
		return start
	}
	end := tidy(text[max(0, len(text)-room):], room)
	return limit.Text(start, room*3/4) + " … " + strings.ToValidUTF8(end[max(0, len(end)-room/4):], "")
}
