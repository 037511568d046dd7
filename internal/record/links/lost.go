package links

import (
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/patch"
	"github.com/git-easylink/git-easylink/internal/record/decisions"
	"github.com/git-easylink/git-easylink/internal/text/cite"
	"github.com/git-easylink/git-easylink/issues"
)

// Lost lists the decisions whose commit this clone has in no form.
func (s *Set) Lost() []decisions.Decision { return s.decided().lost }

// LostOf lists the links of an issue whose commit this clone has in no form.
func (s *Set) LostOf(key issues.Key) []decisions.Decision {
	return slices.DeleteFunc(slices.Clone(s.Lost()), func(d decisions.Decision) bool { return d.Issue != key || d.Verb != decisions.Link })
}

// How many commits Successor looks at.
const (
	recentCommits = 5000
	mostCompared  = 50
)

// Successor suggests the commit that took a lost one's place, as a squash does, or returns None. That is one
// that has its patch, if git still has the lost commit; or else one whose message repeats its subject.
func (s *Set) Successor(d decisions.Decision) index.Pos {
	h := s.History
	lost, subject := s.patches.Find(d.Commit), d.Note
	oldest := index.Pos(max(0, h.Len()-recentCommits))
	if lost != nil {
		subject, oldest = cite.Subject(lost.Message), h.Since(lost.Committed)
		var sharing []index.Pos
		var pairs []patch.Pair
		for p := oldest; int(p) < h.Len() && p < oldest+recentCommits && len(sharing) < mostCompared; p++ {
			if slices.ContainsFunc(h.Commit(p).Files, func(f index.File) bool { return lost.Changes(f.Path) }) {
				sharing, pairs = append(sharing, p), append(pairs, patch.Pair{Part: lost.ID, Whole: h.ID(p)})
			}
		}
		verdicts, err := s.patches.CompareAnew(pairs)
		s.fail(err)
		for _, likeness := range []patch.Verdict{patch.Has, patch.MostlyHas, patch.HasAny} {
			if at := slices.IndexFunc(verdicts, func(v patch.Verdict) bool { return v.Is(likeness) }); at >= 0 {
				return sharing[at]
			}
		}
	}
	for p := index.Pos(h.Len() - 1); p >= oldest && subject != ""; p-- {
		if message := h.Commit(p).Message; !h.IsMerge(p) && strings.Contains(message, subject) && cite.Reverted(message) == nil {
			return p
		}
	}
	return index.None
}
