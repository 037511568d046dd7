package easylink

import (
	"context"
	"regexp"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/rank"
)

// SearchRequest asks for the commits that match free text.
type SearchRequest struct {
	Text    string // a symptom, an error or a pasted trace; of more than 64 KB, the start and the end are read
	Affects string // the version that shows the fault; the fixes that it has are set apart
	Scope
	Ranking
}

// Search ranks commits for free text. By the default method it needs no issues, no model and no network.
func (r *Repository) Search(ctx context.Context, request SearchRequest) (_ *Answer, err error) {
	c := r.begin(ctx)
	defer c.end(&err)
	text := c.searchText(request.Text)
	if text == "" {
		return nil, KindUsage.errorf("there are no words to search for")
	}
	f, err := c.newFinder(request.Ranking)
	if err != nil {
		return nil, err
	}
	among, err := c.among(request.Scope)
	if err != nil {
		return nil, err
	}
	f.affects = request.Affects
	return f.find(rank.Query{Issue: &issues.Issue{Title: text}, Among: among})
}

const maxSearchBytes = 64 << 10

// colourCodes come with a log that was saved from a terminal, and would stick to the words after them.
var colourCodes = regexp.MustCompile(`\x1b\[[0-9;]*[mK]`)

// searchText keeps both ends of a long text, since Java's traces start with the error and Python's end with it.
func (c *call) searchText(text string) string {
	if text = strings.TrimSpace(text); len(text) > maxSearchBytes {
		const kept = maxSearchBytes/2 - 1
		c.notify("The text has %d KB, so only its first and last %d KB are searched. The lines around the error alone will do better.",
			(len(text)+1023)>>10, maxSearchBytes>>11)
		text = text[:kept] + "\n" + text[len(text)-kept:]
	}
	text = strings.ReplaceAll(colourCodes.ReplaceAllString(text, ""), "\r\n", "\n")
	return strings.TrimSpace(norm.NFC.String(strings.ToValidUTF8(text, " ")))
}
