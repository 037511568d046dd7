package retrieve

import (
	"github.com/git-easylink/git-easylink/internal/text/people"
	"github.com/git-easylink/git-easylink/internal/text/words"
	"github.com/git-easylink/git-easylink/issues"
)

const AuthorshipWeight = 2

// MatchScore is a quick measure of how well an issue explains a commit. Below zero, it does not.
func MatchScore(n *IssueSummary, t *Traits, fit, authorship float64, skew int64) float64 {
	return 3 + 8*fit + AuthorshipWeight*authorship + timeliness(n.CreatedAt.Plus(skew), n.ResolvedAt.Plus(skew), t.Time, t.Landed)
}

// AuthorshipBy is how surely a person wrote a commit.
func (d *Document) AuthorshipBy(name people.Name) float64 {
	authorship := d.WrittenBy.Like(name)
	for _, credit := range d.credits {
		if !credit.Reviewer {
			authorship = max(authorship, people.Likeness(name, credit.Name))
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

func IndexTitles(list []*IssueSummary, rarity func(words.Term) float64) *titles {
	t := &titles{postings: make(map[words.Term][]int32, 3*len(list)), masses: make([]float64, len(list)), rarity: rarity}
	for i, n := range list {
		for _, term := range n.title {
			t.postings[term.Term] = append(t.postings[term.Term], int32(i))
			t.masses[i] += rarity(term.Term)
		}
	}
	return t
}

// Fits is, for each issue, the share of its title that a commit has. A word in a path counts half.
func (t *titles) Fits(d *Document) []float64 {
	fits := make([]float64, len(t.masses))
	for _, term := range d.Terms {
		for _, i := range t.postings[term.Term] {
			fits[i] += t.rarity(term.Term) * (1 + term.At(inProse)) / 2 / (t.masses[i] + 0.5)
		}
	}
	return fits
}

// TitleFit is the share of an issue's title that a commit has.
func (run *Run) TitleFit(issue *issues.Issue, d *Document) float64 {
	return IndexTitles([]*IssueSummary{run.summaryOf(issue)}, run.ProseRarity).Fits(d)[0]
}
