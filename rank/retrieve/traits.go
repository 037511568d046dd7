package retrieve

import (
	"math"
	"slices"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/text/words"
	"github.com/git-easylink/git-easylink/rank/learn"
)

// Traits are enough of a commit to tell whether it belongs with another. A dataset stores them, so all are exported.
type Traits struct {
	Time, Landed              int64 // of the commit, and of its merge if it has one
	Reached                   int64 // when it got to a branch's own line, through all the merges on the way
	Merge                     index.Pos
	AuthorTerm, CommitterTerm words.Term
	FileNames, SubjectTerms   []words.Term // sets
}

func traitsOf(h *index.History, p index.Pos, d *Document) *Traits {
	t := &Traits{Time: h.Time(p), Landed: h.Time(p), Merge: h.LandedBy(p), AuthorTerm: words.Whole(d.Author), CommitterTerm: words.Whole(d.Committer)}
	if t.Merge != index.None {
		t.Landed = h.Time(t.Merge)
	}
	t.Reached = h.Time(lastLanding(h, p))
	for _, term := range d.Terms {
		if term.Places&AsFileName != 0 {
			t.FileNames = append(t.FileNames, term.Term)
		}
		if term.Places&InSubject != 0 {
			t.SubjectTerms = append(t.SubjectTerms, term.Term)
		}
	}
	return t
}

// lastLanding is the merge that put a commit on a branch's own line, as when pull requests land in a batch, or else the commit.
func lastLanding(h *index.History, p index.Pos) index.Pos {
	const deepest = 4
	for range deepest {
		if merge := h.LandedBy(p); merge != index.None {
			p = merge
		}
	}
	return p
}

const Similarities = 5

// Similarity measures the signs that two commits are parts of one piece of work.
func (t *Traits) Similarity(other *Traits) [Similarities]float64 {
	return [...]float64{
		learn.Indicator(t.AuthorTerm == other.AuthorTerm),
		learn.Indicator(t.Merge != index.None && t.Merge == other.Merge),
		max(0, 2-learn.Magnitude(math.Abs(float64(t.Time-other.Time))/minute)/1.5),
		2 * Dice(t.FileNames, other.FileNames),
		2 * Dice(t.SubjectTerms, other.SubjectTerms),
	}
}

func AsSet(terms []words.Term) []words.Term {
	slices.Sort(terms)
	return slices.Compact(terms)
}

// Shared counts what two sets have in common.
func Shared(a, b []words.Term) (count int) {
	for len(a) > 0 && len(b) > 0 {
		switch {
		case a[0] < b[0]:
			a = a[1:]
		case a[0] > b[0]:
			b = b[1:]
		default:
			count, a, b = count+1, a[1:], b[1:]
		}
	}
	return count
}

func Dice(a, b []words.Term) float64 {
	return 2 * float64(Shared(a, b)) / float64(max(1, len(a)+len(b)))
}

const LargestPullRequest = 60
