package links

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/issues"
)

// OfIssue returns an issue's links, oldest commit first. The issue needs only its key.
func (s *Set) OfIssue(issue *issues.Issue) (found []Link) {
	keys := issue.Keys()
	tracked := slices.DeleteFunc(s.tracked(issue), func(l Link) bool { return s.rejected(issue.Key, l.Commit) })
	pending := s.naming(issue)
	s.Prepare(pending)
	for _, known := range issue.Links {
		if known.Pull != 0 {
			pending = append(pending, s.History.Citing(known.Pull)...)
		}
	}
	seen := map[index.Pos]bool{}
	for i := 0; i < len(pending); i++ {
		p := pending[i]
		if seen[p] {
			continue
		}
		seen[p] = true
		pending = append(pending, s.brought(p)...)
		before := len(found)
		for _, link := range slices.Concat(s.WithAdvisories(p), tracked) {
			if link.Commit == p && slices.Contains(keys, link.Issue) {
				link.Issue = issue.Key
				found = merge(found, link)
			}
		}
		if len(found) > before {
			pending = slices.Concat(pending, s.Twins(p), s.carriers(p), s.reverters(p))
		}
	}
	slices.SortFunc(found, func(a, b Link) int { return cmp.Compare(a.Commit, b.Commit) })
	s.byIssue.values.Store(issue.Key, slices.Clone(found))
	return found
}

// naming lists the commits that may be linked to an issue directly: by their message, the tracker or a decision.
func (s *Set) naming(issue *issues.Issue) (commits []index.Pos) {
	for _, key := range issue.Keys() {
		commits = append(commits, s.citing(key)...)
		for _, d := range s.decided().ofIssue[key] {
			commits = append(commits, s.Changes(d)...)
		}
	}
	for _, link := range s.tracked(issue) {
		commits = append(commits, link.Commit)
	}
	return commits
}

// citing lists the commits whose message cites an issue, or whose merge's does.
func (s *Set) citing(key issues.Key) (commits []index.Pos) {
	maybe := s.History.CitingKey
	if key.Project() == "" {
		maybe = s.History.Citing
	} else if key.IsAdvisory() {
		maybe = func(int) []index.Pos { return s.History.NamingAdvisory(string(key)) }
	}
	for _, p := range maybe(key.Number()) {
		cited, _ := s.citations(p)
		if slices.ContainsFunc(cited, func(c issues.Citation) bool { return c.Key == key || c.Key == s.CurrentKey(key) }) {
			commits = append(commits, s.Work(p)...)
		}
	}
	return commits
}

// WithAdvisories returns all of a commit's links, with those that it has from its twins and from the commits that it
// reverts or copies. The caller must not change them.
func (s *Set) WithAdvisories(p index.Pos) []Link {
	return s.byCommit.get(p, func(p index.Pos) []Link { return s.gather(p, map[index.Pos][]Link{}) })
}

// Around is WithAdvisories, but for a merge it gives the links of the commits that the merge brought in.
func (s *Set) Around(p index.Pos) (found []Link) {
	s.Prepare(s.brought(p))
	for _, commit := range append(s.brought(p), p) {
		for _, link := range s.WithAdvisories(commit) {
			link.Commit = p
			found = merge(found, link)
		}
	}
	return found
}

// maxFollowed bounds the commits that one commit's links are gathered from, as along a chain of reverts of reverts.
const maxFollowed = 300

// gather works out a commit's links. Commits may name each other in a circle,
// so followed has what is known so far of each commit on the way.
func (s *Set) gather(p index.Pos, followed map[index.Pos][]Link) (found []Link) {
	if known, ok := followed[p]; ok {
		return known
	}
	if followed[p] = slices.Concat(s.linked(p, false), s.directOf(p)); len(followed) > maxFollowed {
		return followed[p]
	}
	add := func(links ...Link) {
		for _, link := range links {
			link.Commit = p
			found = merge(found, link)
		}
	}
	twins := s.Twins(p)
	for _, twin := range twins {
		add(s.linked(twin, false)...)
	}
	add(s.inherited(p, s.Undoes(p), followed)...)
	var ofTwins []Link
	for _, twin := range twins {
		if twin != p {
			// A twin that undoes a later commit applies p again, and has its meaning from p.
			earlier := slices.DeleteFunc(slices.Clone(s.Undoes(twin)), func(undone index.Pos) bool { return s.History.Order(undone, p) >= 0 })
			ofTwins = append(ofTwins, s.inherited(twin, earlier, followed)...)
		}
	}
	for _, own := range s.directOf(p) {
		// What a twin is seen to undo counts for more than what the words of a copy seem to say.
		if at := slices.IndexFunc(ofTwins, func(l Link) bool { return l.Issue == own.Issue }); at >= 0 &&
			ofTwins[at].Relation != Mentions && ofTwins[at].Relation.IsFix() != own.Relation.IsFix() {
			own = ofTwins[at]
		}
		add(own)
	}
	add(ofTwins...)
	for _, twin := range twins {
		if twin != p {
			add(slices.DeleteFunc(slices.Clone(s.directOf(twin)), func(l Link) bool { return !s.passes(l, p) })...)
		}
	}
	for _, origin := range s.carried(p) {
		for _, link := range s.gather(origin, followed) {
			link.Source = fmt.Sprintf("its copy of %.10s", s.History.ID(origin))
			add(link)
		}
	}
	for _, twin := range twins {
		add(s.linked(twin, true)...)
	}
	found = slices.DeleteFunc(found, func(l Link) bool {
		return slices.ContainsFunc(twins, func(twin index.Pos) bool { return s.rejected(l.Issue, twin) })
	})
	for i := range found {
		if found[i].Relation.IsFix() {
			found[i].Relation = s.fixRelation(p)
		}
	}
	followed[p] = found
	return found
}

// directOf returns the links that rest on this very commit: on its message, its merge's, or the tracker's word.
func (s *Set) directOf(p index.Pos) []Link {
	s = s.plain()
	return s.direct.get(p, func(p index.Pos) (found []Link) {
		for _, link := range slices.Concat(s.cited(p), s.landed(p), s.trackedTo(p)) {
			found = merge(found, link)
		}
		return found
	})
}

// Names reports a link that rests on this very commit or on a decision, and not only on a twin.
func (s *Set) Names(p index.Pos, key issues.Key) bool {
	return slices.ContainsFunc(slices.Concat(s.directOf(p), s.linked(p, false), s.linked(p, true)), func(l Link) bool { return l.Issue == key })
}
