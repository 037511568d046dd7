package rank

import (
	"math"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/text/words"
)

// traits are enough of a commit to tell whether it belongs with another.
type traits struct {
	time, landed       int64 // of the commit, and of its merge if it has one
	merge              index.Pos
	author, committer  words.Term
	fileNames, subject []words.Term // sets
}

func traitsOf(h *index.History, p index.Pos, d *document) *traits {
	t := &traits{time: h.Time(p), landed: h.Time(p), merge: h.LandedBy(p), author: words.Whole(d.Author), committer: words.Whole(d.Committer)}
	if t.merge != index.None {
		t.landed = h.Time(t.merge)
	}
	for _, term := range d.terms {
		if term.places&asFileName != 0 {
			t.fileNames = append(t.fileNames, term.term)
		}
		if term.places&inSubject != 0 {
			t.subject = append(t.subject, term.term)
		}
	}
	return t
}

const similarities = 5

// similarity measures the signs that two commits are parts of one piece of work.
func (t *traits) similarity(other *traits) [similarities]float64 {
	return [...]float64{
		indicator(t.author == other.author),
		indicator(t.merge != index.None && t.merge == other.merge),
		max(0, 2-magnitude(math.Abs(float64(t.time-other.time))/minute)/1.5),
		2 * dice(t.fileNames, other.fileNames),
		2 * dice(t.subject, other.subject),
	}
}
