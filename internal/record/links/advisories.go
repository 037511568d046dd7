package links

import (
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/text/cite"
	"github.com/git-easylink/git-easylink/internal/text/paths"
	"github.com/git-easylink/git-easylink/internal/versions"
	"github.com/git-easylink/git-easylink/issues"
)

func (l Link) isOfAdvisory() bool { return l.Issue.IsAdvisory() }

// OfCommit returns a commit's links to a tracker's issues. The caller must not change them.
func (s *Set) OfCommit(p index.Pos) []Link {
	all := s.WithAdvisories(p)
	if !slices.ContainsFunc(all, Link.isOfAdvisory) {
		return all
	}
	return slices.DeleteFunc(slices.Clone(all), Link.isOfAdvisory)
}

// FixedAdvisories lists the advisories that a commit is on record as fixing.
func (s *Set) FixedAdvisories(p index.Pos) (ids []issues.Key) {
	for _, link := range s.WithAdvisories(p) {
		if link.isOfAdvisory() && link.Relation.IsFix() {
			ids = append(ids, link.Issue)
		}
	}
	return ids
}

// citedAdvisories returns the advisories that a commit says it fixes. The pages and notes about one say so too, so it must change code.
func (s *Set) citedAdvisories(p index.Pos, message string) (cited []issues.Citation) {
	fixed, partly := cite.FixedAdvisories(message)
	if len(fixed) == 0 || !slices.ContainsFunc(s.Work(p), func(q index.Pos) bool { return s.changesAny(q, paths.IsCode) }) {
		return nil
	}
	for _, found := range fixed {
		key := issues.Key(found.ID)
		if stored := s.stored(key); stored == nil || !stored.IsWithdrawn() {
			cited = append(cited, issues.Citation{Key: key, Fixes: true, Part: partly})
		}
	}
	return cited
}

func (s *Set) changesAny(p index.Pos, match func(path string) bool) bool {
	return slices.ContainsFunc(s.History.Commit(p).Files, func(f index.File) bool { return match(f.Path) })
}

// fixesAdvisory weighs an advisory's link. A database may end a range at the commit that made the release, and
// link to the cause or to the release notes as it does to the fix.
func (s *Set) fixesAdvisory(advisory *issues.Issue, link issues.Link, commits []index.Pos) bool {
	isMore := func(path string) bool { return !paths.IsReleaseNote(path) }
	mayFix := func(p index.Pos) bool {
		return (s.changesAny(p, isMore) || s.History.Commit(p).FileCount == 0) && !s.makesRelease(p)
	}
	if !slices.ContainsFunc(commits, mayFix) {
		return false
	}
	switch link.Source {
	case issues.FromAdvisoryFix:
		return true
	case issues.FromAdvisoryRange:
		// Beside a link to the fix, a tagged commit only says which release had it first.
		isTagged := slices.ContainsFunc(s.History.Tags(), func(tag index.Ref) bool { return tag.Commit == s.History.Lookup(link.Commit) })
		return !isTagged || !slices.ContainsFunc(advisory.Links, func(l issues.Link) bool {
			return l.Source != link.Source && !l.IsAbout(link) && s.fixesAdvisory(advisory, l, s.commitsOf(l))
		})
	}
	fixed := versions.Read(advisory.FixVersions)
	shipped, isReleased := versions.Parse(s.History.Release(commits[0]))
	return len(fixed) > 0 && !isReleased || slices.ContainsFunc(fixed, func(n versions.Name) bool { return n.Release().Compare(shipped.Release()) == 0 })
}

// makesRelease spots a commit whose subject is little more than the version that it is first released in.
func (s *Set) makesRelease(p index.Pos) bool {
	shipped, isReleased := versions.Parse(s.History.Release(p))
	words := strings.Fields(cite.Subject(s.History.Commit(p).Message))
	return isReleased && len(words) <= 6 && !strings.Contains(strings.ToLower(strings.Join(words, " ")), "fix") && slices.ContainsFunc(words, func(word string) bool {
		named, ok := versions.Parse(strings.TrimRight(word, ".,:!"))
		return ok && named.Compare(shipped) == 0 && word[0] != '['
	})
}
