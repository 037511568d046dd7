package links

import (
	"slices"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/record/decisions"
	"github.com/git-easylink/git-easylink/issues"
)

// FromDecision is the Source of a link that a person recorded.
const FromDecision = decisions.Name

const fromBulk = decisions.Name + ", accepted automatically"

// decided is the decisions, placed in the history.
type decided struct {
	ofChange map[index.Pos][]decisions.Decision // by the twin that stands for the change
	ofIssue  map[issues.Key][]decisions.Decision
	lost     []decisions.Decision
}

func (s *Set) decided() *decided {
	s = s.plain()
	s.placeOnce.Do(func() {
		s.placed = decided{ofChange: map[index.Pos][]decisions.Decision{}, ofIssue: map[issues.Key][]decisions.Decision{}}
		for _, d := range s.Decisions {
			if d.Issue != "" {
				d.Issue = s.CurrentKey(d.Issue)
				s.placed.ofIssue[d.Issue] = append(s.placed.ofIssue[d.Issue], d)
			}
			changes := s.Changes(d)
			for _, change := range changes {
				s.placed.ofChange[change] = append(s.placed.ofChange[change], d)
			}
			if d.Commit != "" && len(changes) == 0 {
				s.placed.lost = append(s.placed.lost, d)
			}
		}
	})
	return &s.placed
}

// Changes returns what a decision is about, each by the twin that stands for it:
// its commit, or what that brought in if it is a merge.
func (s *Set) Changes(d decisions.Decision) (changes []index.Pos) {
	named := s.History.Lookup(d.Commit)
	if named == index.None && d.Commit != "" {
		named = s.copyOf(d)
	}
	if named == index.None {
		return nil
	}
	for _, p := range s.Work(named) {
		changes = append(changes, s.History.Change(p))
	}
	return changes
}

// copyOf finds a copy of a commit that a rebase, an amendment or a deleted branch took away.
func (s *Set) copyOf(d decisions.Decision) index.Pos {
	s, h := s.plain(), s.History
	s.copiesOnce.Do(func() {
		s.byMark, s.byOrigin = make(map[uint64]index.Pos, h.Len()), map[string]index.Pos{}
		for p := range index.Pos(h.Len()) {
			s.byMark[h.Mark(p)] = p
			if origin := h.Origin(p); origin != "" {
				s.byOrigin[origin[:decisions.ShortestID]] = p
			}
		}
	})
	if p, found := s.byMark[d.Change]; found && d.Change != 0 {
		return p
	}
	if p, found := s.byOrigin[d.Commit[:min(len(d.Commit), decisions.ShortestID)]]; found {
		if shared := min(len(d.Commit), len(h.Origin(p))); d.Commit[:shared] == h.Origin(p)[:shared] {
			return p
		}
	}
	// An amended commit keeps its author and date, and the note is the subject that it had.
	// One that was committed when it was written only shares its second with the lost one.
	if reworded := h.Reworded(d.Change, d.Note); d.Change != 0 && len(reworded) > 0 &&
		h.Time(reworded[0]) > h.Commit(reworded[0]).Authored &&
		!slices.ContainsFunc(reworded, func(p index.Pos) bool { return h.Change(p) != h.Change(reworded[0]) }) {
		return reworded[0]
	}
	return index.None
}

// Disputed lists the links that a rejection of the same pair overrules, as a merge can leave them.
func (s *Set) Disputed() (links []decisions.Decision) {
	for _, d := range s.Decisions {
		if d.Verb == decisions.Link && slices.ContainsFunc(s.Changes(d), func(p index.Pos) bool { return s.rejected(s.CurrentKey(d.Issue), p) }) {
			links = append(links, d)
		}
	}
	return links
}

func (s *Set) decidedOn(p index.Pos) []decisions.Decision {
	return s.decided().ofChange[s.History.Change(p)]
}

// linked returns the links to a commit that people recorded, or else the automatic ones.
func (s *Set) linked(p index.Pos, automatic bool) (found []Link) {
	for _, d := range s.decidedOn(p) {
		if d.Verb == decisions.Link && d.Automatic == automatic {
			link := Link{Issue: d.Issue, Commit: p, Relation: Fixes, Source: FromDecision, Automatic: automatic}
			if automatic {
				link.Source = fromBulk
			}
			found = append(found, link)
		}
	}
	return found
}

// rejected reports a person's rejection, which overrules the record.
func (s *Set) rejected(key issues.Key, p index.Pos) bool {
	return slices.ContainsFunc(s.decidedOn(p), func(d decisions.Decision) bool { return d.Verb == decisions.Reject && d.Issue == key && !d.Automatic })
}

// RuledOut also counts an automatic rejection, which holds only against a guess.
func (s *Set) RuledOut(key issues.Key, p index.Pos) bool {
	return slices.ContainsFunc(s.decidedOn(p), func(d decisions.Decision) bool { return d.Verb == decisions.Reject && d.Issue == key })
}

// DecidedOf lists the decisions that name an issue. The caller must not change them.
func (s *Set) DecidedOf(key issues.Key) []decisions.Decision { return s.decided().ofIssue[key] }
