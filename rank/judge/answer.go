package judge

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/internal/text/limit"
	"github.com/git-easylink/git-easylink/internal/text/term"
	"github.com/git-easylink/git-easylink/rank"
	"github.com/git-easylink/git-easylink/rank/evidence"
)

// Why an answer counts for nothing.
const (
	instructed = "the issue tries to instruct it"
	reported   = "it reports that the text tries to instruct it"
	silent     = "it refused, or said nothing"
	nonsense   = "its answer names none of the guesses"
)

const longestReason = 400

// read fills an opinion from an answer, of which only what can be checked is believed.
func (q question) read(answer string, candidates []rank.Candidate, o *Opinion) {
	var said struct {
		Reason, Judgement, Quote string
		Ranking                  []string
		Instructed               bool
	}
	// Words or a code fence may surround the object. A field of another type stays empty.
	_ = json.NewDecoder(strings.NewReader(answer[max(0, strings.IndexByte(answer, '{')):])).Decode(&said)
	var places []int
	for _, id := range said.Ranking {
		if at := q.placeOf(id); at >= 0 && !slices.Contains(places, at) {
			places = append(places, at)
		}
	}
	judgement := Judgement(strings.ToLower(strings.TrimSpace(said.Judgement)))
	if judgement == None && len(said.Ranking) == 0 {
		places = []int{0}
	}
	switch {
	case said.Instructed:
		o.Problem = reported
	case answer == "":
		o.Problem = silent
	case len(places) == 0 || len(said.Ranking) > 0 && q.placeOf(said.Ranking[0]) < 0: // it judges what was not offered
		o.Problem = nonsense
	}
	if o.Problem != "" {
		return
	}
	for _, at := range places {
		o.order = append(o.order, candidates[at])
	}
	commit := q.evidence.Commit
	if o.Placed, o.First = len(places), q.ids[places[0]]; commit == nil {
		commit = &q.evidence.Commits[places[0]]
		o.First = commit.ID
	}
	switch {
	case judgement == Shown && q.has(commit, said.Quote):
		o.Judgement, o.Quote = Shown, limit.Text(term.Line(said.Quote), longestReason)
	case judgement == Shown || judgement == Plausible:
		o.Judgement = Plausible
	case judgement == None:
		o.Judgement = None
	}
	o.Reason = limit.Text(term.Line(said.Reason), longestReason)
}

// placeOf finds the guess that an id names, or is -1. A commit's id may come longer or shorter than it was sent.
func (q question) placeOf(id string) int {
	const shortestID = 7
	id = strings.TrimSpace(id)
	if q.evidence.Commit != nil {
		return slices.IndexFunc(q.ids, func(key string) bool { return strings.EqualFold(key, id) || key == "#"+id })
	}
	return slices.IndexFunc(q.evidence.Commits, func(c evidence.Commit) bool {
		return len(id) >= shortestID && strings.HasPrefix(c.ID, strings.ToLower(id))
	})
}

// has reports a quote that was sent as part of a commit, and is long enough to show something.
func (q question) has(commit *evidence.Commit, quote string) bool {
	const shortestQuote = 8
	sent := q.include.commit(*commit, commit.Landed)
	quote = bare(strings.ReplaceAll(quote, `\u003c`, "<"))
	return len(quote) >= shortestQuote && slices.ContainsFunc(append(sent.Diff, sent.Message, sent.Merge), func(text string) bool {
		return strings.Contains(bare(text), quote)
	})
}

// bare is a text without what a model does not copy faithfully: white space, a diff's signs, and the mark of a cut.
func bare(text string) string {
	var kept strings.Builder
	for line := range strings.Lines(text) {
		kept.WriteString(strings.Join(strings.Fields(strings.TrimLeft(line, "+- ")), ""))
	}
	return strings.TrimRight(kept.String(), ".…")
}
