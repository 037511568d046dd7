package easylink

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/record/links"
	"github.com/git-easylink/git-easylink/issues"
)

// RangeAnswer is a range of commits, by issue. Its JSON is a released format: only add to it.
type RangeAnswer struct {
	Version   int           `json:"version"`
	Range     string        `json:"range"`
	Commits   int           `json:"commit_count"` // merges are left out, unless only the merge has a link
	Issues    []RangeIssue  `json:"issues"`       // the one with the newest commit first
	Unlinked  []*CommitInfo `json:"unlinked"`     // commits that fix no issue on record, and have no guess
	Unguessed int           `json:"unguessed"`    // how many of those were not guessed at
}

// RangeIssue is an issue with its commits in a range, the newest first.
type RangeIssue struct {
	Issue      issues.Key `json:"issue"`
	Title      string     `json:"title,omitempty"`
	State      string     `json:"state,omitempty"`
	Recorded   []Match    `json:"recorded"`
	Candidates []Match    `json:"candidates"` // guesses
}

// resolveRange returns the ids of the two ends of OLD..NEW. One that is left out is HEAD.
func (c *call) resolveRange(revisions string) (start, end string, err error) {
	from, to, _ := strings.Cut(revisions, "..")
	if strings.HasPrefix(to, ".") || from+to == "" {
		return "", "", KindNotFound.errorf("%q is no range; give it as OLD..NEW, with two dots", revisions)
	}
	if start, err = c.repo.Resolve(c.ctx, cmp.Or(from, "HEAD")); err == nil {
		end, err = c.repo.Resolve(c.ctx, cmp.Or(to, "HEAD"))
	}
	return start, end, KindNotFound.mark(err)
}

func (c *call) whyRange(request WhyRequest, startID, endID string) (*RangeAnswer, error) {
	linkSet, err := c.linkSet()
	if err != nil {
		return nil, err
	}
	commits, err := commitsBetween(linkSet, startID, endID)
	if err != nil {
		return nil, err
	}
	origins := map[index.Pos]*origin{}
	unguessed, err := c.completeOrigins(request, linkSet, commits, origins)
	if err != nil {
		return nil, err
	}
	a := &RangeAnswer{Version: 1, Range: request.Subject, Commits: len(commits), Issues: []RangeIssue{}, Unlinked: []*CommitInfo{}, Unguessed: unguessed}
	places := map[issues.Key]int{}
	// under returns the issue of a match, and turns the match round to name the commit.
	under := func(m *Match, commit *CommitInfo) *RangeIssue {
		at, listed := places[m.Issue]
		if !listed {
			at, places[m.Issue] = len(a.Issues), len(a.Issues)
			a.Issues = append(a.Issues, RangeIssue{m.Issue, m.Title, m.State, []Match{}, []Match{}})
		}
		m.CommitInfo, m.Issue, m.Title, m.State = commit, "", "", ""
		return &a.Issues[at]
	}
	for _, p := range commits {
		commit, origin := linkSet.Describe(p), origins[p]
		for _, link := range origin.recorded {
			issue := under(&link, commit)
			issue.Recorded = append(issue.Recorded, link)
		}
		if origin.guess != nil {
			issue := under(origin.guess, commit)
			issue.Candidates = append(issue.Candidates, *origin.guess)
		} else if origin.verdict != VerdictRecorded {
			a.Unlinked = append(a.Unlinked, commit)
		}
	}
	return a, nil
}

// commitsBetween lists a range's commits, the newest first. A merge is among them only if it fixes an issue that no other does.
func commitsBetween(linkSet *links.Set, startID, endID string) (commits []index.Pos, _ error) {
	h := linkSet.History
	start, err := placeOf(h, startID)
	end, endErr := placeOf(h, endID)
	if err = cmp.Or(err, endErr); err != nil {
		return nil, err
	}
	before, upTo := h.Ancestry(start), h.Ancestry(end)
	for p := index.Pos(h.Len() - 1); p >= 0; p-- {
		if upTo.Has(p) && !before.Has(p) {
			commits = append(commits, p)
		}
	}
	linkSet.Prepare(withTwins(h, commits))
	linked := map[issues.Key]bool{}
	for _, p := range commits {
		if !h.IsMerge(p) {
			for _, link := range linkSet.OfCommit(p) {
				linked[link.Issue] = true
			}
		}
	}
	return slices.DeleteFunc(commits, func(p index.Pos) bool {
		return h.IsMerge(p) && !slices.ContainsFunc(linkSet.OfCommit(p), func(l links.Link) bool { return l.Relation.IsFix() && !linked[l.Issue] })
	}), nil
}
