package links

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/patch"
	"github.com/git-easylink/git-easylink/internal/text/cite"
	"github.com/git-easylink/git-easylink/issues"
)

// maxTwins bounds the search for twins of twins.
const maxTwins = 100

var (
	backportWords = regexp.MustCompile(`(?i)\bback-?port|\b(merg|port)(e|ed|ing)?\b.{0,80}\bfrom (the )?(trunk|master|main)\b`)
	againWords    = regexp.MustCompile(`(?i)\bre-?(land|appl)|picked from`)
)

// Twins lists the commits that are one change with p, p included. To the index's twins it adds those known by a
// name in the message or by their patch. The first stands for the change. The caller must not change the list.
func (s *Set) Twins(p index.Pos) []index.Pos {
	return s.twins.get(p, func(p index.Pos) []index.Pos {
		h := s.History
		twins := slices.DeleteFunc(h.Twins(p), func(twin index.Pos) bool { return s.onlyLookAlike(p, twin) })
		for i := 0; i < len(twins) && len(twins) < maxTwins; i++ {
			for _, other := range s.nearestTwins(twins[i]) {
				for _, twin := range h.Twins(other) {
					if !slices.Contains(twins, twin) && !s.onlyLookAlike(other, twin) {
						twins = append(twins, twin)
					}
				}
			}
		}
		slices.SortFunc(twins, s.defaultFirst)
		return twins
	})
}

// onlyLookAlike reports commits of one author, date and subject that cite other issues and make other changes.
func (s *Set) onlyLookAlike(a, b index.Pos) bool {
	h := s.History
	if a == b || s.patches == nil || h.Mark(a) != h.Mark(b) || !s.citesMore(a, b) && !s.citesMore(b, a) ||
		len(s.namedOrigins(a))+len(s.namedOrigins(b)) > 0 {
		return false
	}
	verdicts := s.compare(s.pair(a, b), s.pair(b, a))
	return !(verdicts[0] | verdicts[1]).Is(patch.MostlyHas | patch.Unread)
}

// Change returns the twin that stands for p: the earliest on the default branch, or else the earliest.
func (s *Set) Change(p index.Pos) index.Pos { return s.Twins(p)[0] }

func (s *Set) defaultFirst(a, b index.Pos) int {
	switch onDefault := s.History.OnDefault(a); {
	case onDefault == s.History.OnDefault(b):
		return cmp.Compare(a, b)
	case onDefault:
		return -1
	}
	return +1
}

func (s *Set) nearestTwins(p index.Pos) (twins []index.Pos) {
	h := s.History
	if h.IsMerge(p) {
		return nil
	}
	if origin := s.soleOrigin(p); origin != index.None {
		twins = append(twins, origin)
	}
	for _, other := range s.mayContinue(p) {
		if s.soleOrigin(other) != index.None && slices.Contains(s.namedOrigins(other), p) {
			twins = append(twins, other)
		}
	}
	// A pick of a squashed pull request keeps its subject, number and all.
	if pull := cite.Pull(h.Commit(p).Message); pull != 0 {
		for _, other := range h.Named(cite.Name{Pull: pull}.String()) {
			if other != p && !h.IsMerge(other) && s.gist(other) == s.gist(p) && !s.citeOthers(p, other) && !s.isIssue(pull) && s.areParallel(p, other) {
				twins = append(twins, other)
			}
		}
	}
	for _, like := range s.likenesses(p) {
		if s.isSamePatch(p, like) && s.areParallel(p, like.other) && !s.repeats(p, like.other) && !s.repeats(like.other, p) {
			twins = append(twins, like.other)
		}
	}
	return twins
}

// repeats reports that p's line also has a known copy of another commit. If nothing took the first of
// the two back, the second makes the same edit in another place, and is a change of its own.
func (s *Set) repeats(p, other index.Pos) bool {
	h := s.History
	return slices.ContainsFunc(h.Twins(other), func(twin index.Pos) bool {
		if twin == other || s.gist(twin) == s.gist(p) || s.areParallel(p, twin) {
			return false
		}
		first, second := twin, p
		if h.IsAncestor(p, twin) {
			first, second = p, twin
		}
		return !s.holds(second, first, s.verdict(first, second))
	})
}

// isSamePatch accepts equal patches, and those that a conflict changed if the subject or the author and date agree too.
func (s *Set) isSamePatch(p index.Pos, like likeness) bool {
	both, either := like.toOther&like.toOurs, like.toOther|like.toOurs
	if both.Is(patch.Has) || !either.Is(patch.MostlyHas|patch.Unread) {
		return both.Is(patch.Has)
	}
	a, b := s.History.Commit(p), s.History.Commit(like.other)
	sameSubject, sameAuthorship := s.gist(p) == s.gist(like.other), a.Author == b.Author && a.Authored == b.Authored
	agree := both.Is(patch.MostlyHas) && (sameSubject || sameAuthorship) || sameSubject && sameAuthorship
	return agree && !s.citeOthers(p, like.other)
}

// citeOthers reports two messages that each fix an issue that the other does not.
func (s *Set) citeOthers(a, b index.Pos) bool { return s.citesMore(a, b) && s.citesMore(b, a) }

func (s *Set) citesMore(p, other index.Pos) bool {
	own, _ := s.citations(p)
	others, _ := s.citations(other)
	return slices.ContainsFunc(own, func(c issues.Citation) bool { return c.Fixes && !slices.Contains(others, c) })
}

func (s *Set) gist(p index.Pos) string {
	return s.plain().gists.get(p, func(p index.Pos) string { return cite.Gist(cite.Subject(s.History.Commit(p).Message)) })
}

// soleOrigin returns the commit that p says it copies, if it names one change and is all that was landed for it.
func (s *Set) soleOrigin(p index.Pos) index.Pos {
	h, origins := s.History, s.namedOrigins(p)
	if len(origins) == 0 || slices.ContainsFunc(origins, func(o index.Pos) bool { return h.Change(o) != h.Change(origins[0]) }) {
		return index.None
	}
	names := cite.Copied(h.Commit(p).Message)
	if len(names) == 0 && len(s.brought(h.LandedBy(p))) > 1 || len(cite.PickedFrom(h.Commit(p).Message)) > 1 || len(names) > 1 && len(origins) == 1 {
		return index.None
	}
	return origins[0]
}

// namedOrigins lists the commits that p's message, or else that of its merge, says it copies.
func (s *Set) namedOrigins(p index.Pos) []index.Pos {
	return s.origins.get(p, func(p index.Pos) (origins []index.Pos) {
		h := s.History
		message, by := h.Commit(p).Message, h.LandedBy(p)
		names := cite.Copied(message)
		if len(names) == 0 && by != index.None && len(h.Twins(p)) == 1 {
			if names = cite.Copied(h.Commit(by).Message); len(names) > 0 && len(s.brought(by)) == 0 {
				return nil
			}
		}
		// Of a pull request of several commits, p may be known as the copy of one.
		exact := h.Twins(p)
		for _, name := range names {
			exact = append(exact, h.Lookup(name.ID))
		}
		for _, name := range names {
			named := s.resolve(name)
			if name.Subject != "" {
				named = s.squashed(named, p)
			}
			if name.Pull != 0 && len(named) > 1 && slices.ContainsFunc(named, func(o index.Pos) bool { return slices.Contains(exact, o) }) {
				continue
			}
			for _, origin := range named {
				isCopy := origin != p && !h.IsMerge(p) && !slices.Contains(origins, origin) && !h.IsAncestor(p, origin) &&
					(!h.IsAncestor(origin, p) || name.Subject == "" && (s.gist(origin) == s.gist(p) || againWords.MatchString(message)))
				if isCopy {
					origins = append(origins, origin)
				}
			}
		}
		return origins
	})
}

// squashed keeps, of the commits with a subject that a squash lists, those whose number or patch it has too.
func (s *Set) squashed(listed []index.Pos, squash index.Pos) (kept []index.Pos) {
	const commonplace = 8 // a subject of more commits than this tells nothing
	h := s.History
	if len(listed) > commonplace {
		return nil
	}
	listed = slices.DeleteFunc(listed, func(p index.Pos) bool { return h.Change(p) == h.Change(squash) || !s.areParallel(p, squash) })
	for i, verdict := range s.verdicts(listed, squash) {
		message := h.Commit(listed[i]).Message
		if verdict.Is(patch.MostlyHas) || cite.Pull(message) != 0 && strings.Contains(h.Commit(squash).Message, "* "+cite.Subject(message)) {
			kept = append(kept, listed[i])
		}
	}
	return kept
}

// carried lists the commits whose change p or a twin of it has among others, as a squash does.
func (s *Set) carried(p index.Pos) (origins []index.Pos) {
	twins := s.Twins(p)
	for _, twin := range twins {
		// A twin that p does not name may be a squash that kept p's author, date and subject.
		if twin != p && !slices.Contains(s.namedOrigins(p), twin) {
			continue
		}
		origins = append(origins, s.namedOrigins(twin)...)
		for _, like := range s.likenesses(twin) {
			if !slices.Contains(twins, like.other) && s.holds(twin, like.other, like.toOther) {
				origins = append(origins, like.other)
			}
		}
	}
	return slices.DeleteFunc(origins, func(o index.Pos) bool { return slices.Contains(twins, o) })
}

// holds reports that a commit has the whole patch of one on another branch, or of an ancestor that was reverted or dropped since.
func (s *Set) holds(whole, part index.Pos, verdict patch.Verdict) bool {
	h := s.History
	if !verdict.Is(patch.Has) || !verdict.Is(patch.Dominates|patch.Fills) {
		return false
	}
	if !h.IsAncestor(part, whole) {
		return (!h.OnDefault(whole) || !h.OnDefault(part)) && !h.IsAncestor(whole, part) && !s.repeats(part, whole) && !s.repeats(whole, part)
	}
	if slices.ContainsFunc(h.DroppedBy(part), func(merge index.Pos) bool { return h.IsAncestor(merge, whole) }) {
		return true
	}
	return verdict.Is(patch.Dominates) && slices.ContainsFunc(s.likenesses(whole), func(between likeness) bool {
		return h.IsAncestor(between.other, whole) && h.IsAncestor(part, between.other) && s.verdict(part, between.other).Is(anyUndoing)
	})
}

// carriers lists the commits that may have p's change among others.
func (s *Set) carriers(p index.Pos) []index.Pos {
	commits := s.mayContinue(p)
	for _, like := range s.likenesses(p) {
		if s.holds(like.other, p, like.toOurs) {
			commits = append(commits, like.other)
		}
	}
	return commits
}

// passes reports whether a twin's link holds for p too. If p has other issues, the twin may be a squash that does more.
func (s *Set) passes(link Link, p index.Pos) bool {
	twin, own := link.Commit, slices.DeleteFunc(slices.Clone(s.directOf(p)), func(l Link) bool { return !l.Relation.IsFix() })
	return !link.Relation.IsFix() || len(own) == 0 || slices.ContainsFunc(own, func(l Link) bool { return l.Issue == link.Issue }) ||
		s.History.Commit(p).Message == s.History.Commit(twin).Message ||
		len(s.namedOrigins(p)) > 0 && (len(s.namedOrigins(twin)) == 0 || slices.Contains(s.namedOrigins(p), twin)) ||
		s.verdict(twin, p).Is(patch.Has)
}

// fixRelation tells a fix from its backport.
func (s *Set) fixRelation(p index.Pos) Relation {
	h := s.History
	if s.Change(p) != p || !h.OnDefault(p) && (backportWords.MatchString(h.Commit(p).Message) || slices.ContainsFunc(s.carried(p), h.OnDefault)) {
		return Backport
	}
	return Fixes
}
