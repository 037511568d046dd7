package signal

import (
	"math"
	"slices"
	"sync"

	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/rank/retrieve"
)

// rivalScores say how well other issues, with no fix on record, would explain a candidate.
type rivalScores struct {
	ownWords, words float64 // how well this issue's title fits it, and the best rival's
	ownCase, cases  float64 // likewise by words, people and time together
	closing         float64 // how near to it the resolution of a rival of its author's is
}

var rivalSignals = []signal{
	{
		name: "rival", columns: "words words_ahead case case_ahead",
		measure: func(_ *Evidence, c *Candidate, out values) {
			r := c.rival
			out.set(2*r.words, 2*max(0, r.words-r.ownWords), r.cases/5, max(0, r.cases-r.ownCase)/3)
		},
	},
	{
		name: "unrivalled", columns: "case words",
		measure: func(_ *Evidence, c *Candidate, out values) {
			out.set(max(0, c.rival.ownCase-c.rival.cases)/3, 2*max(0, c.rival.ownWords-c.rival.words))
		},
	},
	{
		name: "rival_resolution", columns: "near nearer",
		measure: func(run *Evidence, c *Candidate, out values) {
			if run.Resolved.Known {
				out.set(c.rival.closing, max(0, c.rival.closing-closeness(run.Resolved, c.Time, c.Landed)))
			}
		},
	},
}

// closeness is 1 for a commit at a moment, and 0 from about a month away.
func closeness(m retrieve.Moment, committed, landed int64) float64 {
	return max(0, 1-math.Log1p(math.Abs(m.Until(m.Nearest(committed, landed)))/minute)/11)
}

func (run *Evidence) findRivals() {
	if run.IsSearch() {
		return
	}
	n := run.Nearby
	all := slices.Concat([]*retrieve.IssueSummary{run.OwnSummary()}, n.ResolvedNear, n.Earlier, n.Later)
	index := retrieve.IndexTitles(all, run.ProseRarity)
	isRival := make([]func() bool, len(all))
	for i, n := range all {
		isRival[i] = sync.OnceValue(func() bool {
			return n.Outcome() != issues.Declined && !run.isCited(n.Key) && len(run.Links.FixesOf(n.Issue)) == 0
		})
	}
	retrieve.OnAllCores(run.Candidates, func(c *Candidate) {
		fits, r := index.Fits(c.Document), &c.rival
		r.ownWords, r.ownCase = fits[0], max(0, retrieve.MatchScore(all[0], c.Traits, fits[0], c.AuthorshipBy(all[0].Owner), run.Skew))
		for i, other := range all {
			near := i <= len(n.ResolvedNear)
			if age := other.CreatedAt.Until(c.Time); i == 0 || age < -day || !near && fits[i] < 0.1 && age > 2*day {
				continue
			}
			strength, closing := retrieve.MatchScore(other, c.Traits, fits[i], 0, run.Skew), 0.0
			if near {
				closing = closeness(other.ResolvedAt.Plus(run.Skew), c.Time, c.Landed)
			}
			beats := func(authorship float64) bool {
				return fits[i] > r.words || strength+retrieve.AuthorshipWeight*authorship > r.cases || closing*authorship > r.closing
			}
			// Comparing names is slow, so first see whether it could matter.
			if !beats(1) {
				continue
			}
			if authorship := c.AuthorshipBy(other.Owner); beats(authorship) && isRival[i]() {
				r.words, r.cases, r.closing = max(r.words, fits[i]), max(r.cases, strength+retrieve.AuthorshipWeight*authorship), max(r.closing, closing*authorship)
			}
		}
	})
}

// isCited reports a key whose number some message cites. That spares reading the commits of hundreds of issues, in a team that links most.
func (run *Evidence) isCited(key issues.Key) bool {
	return key.Project() != "" && len(run.History.CitingKey(key.Number())) > 0
}

// IsOutclaimed reports a candidate that another issue, with no fix on record, explains better.
func (c *Candidate) IsOutclaimed() bool { return c.rival.cases > c.rival.ownCase }
