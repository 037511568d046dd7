package rank

import (
	"math"
	"slices"
	"sync"

	"github.com/git-easylink/git-easylink/internal/search"
	"github.com/git-easylink/git-easylink/internal/text/people"
	"github.com/git-easylink/git-easylink/internal/text/words"
	"github.com/git-easylink/git-easylink/issues"
)

// rivalScores say how well other issues, with no fix on record, would explain a candidate.
type rivalScores struct {
	ownWords, words float64 // how well this issue's title fits it, and the best rival's
	ownCase, cases  float64 // likewise by words, people and time together
	closing         float64 // how near to it the resolution of a rival of its author's is
}

var rivalFeatures = []feature{
	{
		name: "rival", width: 4,
		measure: func(_ *ranking, c *candidate, out inputs) {
			r := c.rival
			out.set(2*r.words, 2*max(0, r.words-r.ownWords), r.cases/5, max(0, r.cases-r.ownCase)/3)
		},
	},
	{
		name: "unrivalled", width: 2,
		measure: func(_ *ranking, c *candidate, out inputs) {
			out.set(max(0, c.rival.ownCase-c.rival.cases)/3, 2*max(0, c.rival.ownWords-c.rival.words))
		},
	},
	{
		name: "rival's resolution", width: 2,
		measure: func(run *ranking, c *candidate, out inputs) {
			if run.resolved.known {
				out.set(c.rival.closing, max(0, c.rival.closing-closeness(run.resolved, c.time, c.landed)))
			}
		},
	},
}

// closeness is 1 for a commit at a moment, and 0 from about a month away.
func closeness(m moment, committed, landed int64) float64 {
	return max(0, 1-math.Log1p(math.Abs(m.until(m.nearest(committed, landed)))/minute)/11)
}

const authorshipWeight = 2

// matchScore is a quick measure of how well an issue explains a commit. Below zero, it does not.
func matchScore(n *issueSummary, t *traits, fit, authorship float64, skew int64) float64 {
	return 3 + 8*fit + authorshipWeight*authorship + timeliness(n.created.plus(skew), n.resolved.plus(skew), t.time, t.landed)
}

// authorshipBy is how surely an issue's owner wrote a commit.
func (d *document) authorshipBy(n *issueSummary) float64 {
	authorship := d.writtenBy.like(n.owner)
	for _, credit := range d.credits {
		if !credit.Reviewer {
			authorship = max(authorship, people.Likeness(n.owner, credit.Name))
		}
	}
	return authorship
}

// titles finds the issues whose titles share terms with a commit.
type titles struct {
	postings map[words.Term][]int32
	masses   []float64
	rarity   func(words.Term) float64
}

func indexTitles(list []*issueSummary, rarity func(words.Term) float64) *titles {
	t := &titles{postings: make(map[words.Term][]int32, 3*len(list)), masses: make([]float64, len(list)), rarity: rarity}
	for i, n := range list {
		for _, term := range n.title {
			t.postings[term.term] = append(t.postings[term.term], int32(i))
			t.masses[i] += rarity(term.term)
		}
	}
	return t
}

// fits is, for each issue, the share of its title that a commit has. A word in a path counts half.
func (t *titles) fits(d *document) []float64 {
	fits := make([]float64, len(t.masses))
	for _, term := range d.terms {
		for _, i := range t.postings[term.term] {
			fits[i] += t.rarity(term.term) * (1 + term.at(inProse)) / 2 / (t.masses[i] + 0.5)
		}
	}
	return fits
}

func (run *ranking) findRivals() {
	if run.isSearch() {
		return
	}
	n := run.nearby
	all := slices.Concat([]*issueSummary{run.summaryOf(run.Issue)}, n.resolvedNear, n.earlier, n.later)
	index := indexTitles(all, run.proseRarity)
	isRival := make([]func() bool, len(all))
	for i, n := range all {
		isRival[i] = sync.OnceValue(func() bool {
			return n.Outcome() != issues.Declined && !run.isCited(n.Key) && len(run.Links.FixesOf(n.Issue)) == 0
		})
	}
	onAllCores(run.shortlist, func(c *candidate) {
		fits, r := index.fits(c.document), &c.rival
		r.ownWords, r.ownCase = fits[0], max(0, matchScore(all[0], c.traits, fits[0], c.authorshipBy(all[0]), run.skew))
		for i, other := range all {
			near := i <= len(n.resolvedNear)
			if age := other.created.until(c.time); i == 0 || age < -day || !near && fits[i] < 0.1 && age > 2*day {
				continue
			}
			strength, closing := matchScore(other, c.traits, fits[i], 0, run.skew), 0.0
			if near {
				closing = closeness(other.resolved.plus(run.skew), c.time, c.landed)
			}
			beats := func(authorship float64) bool {
				return fits[i] > r.words || strength+authorshipWeight*authorship > r.cases || closing*authorship > r.closing
			}
			// Comparing names is slow, so first see whether it could matter.
			if !beats(1) {
				continue
			}
			if authorship := c.authorshipBy(other); beats(authorship) && isRival[i]() {
				r.words, r.cases, r.closing = max(r.words, fits[i]), max(r.cases, strength+authorshipWeight*authorship), max(r.closing, closing*authorship)
			}
		}
	})
}

// isCited reports a key that some message has. That spares reading the commits of hundreds of issues, in a team that links most.
func (run *ranking) isCited(key issues.Key) (cited bool) {
	words.Exact(string(key), func(term words.Term, token string, _ words.Kind) {
		cited = cited || token == string(key) && run.frequency(term)[search.Message] > 0
	})
	return cited
}
