package links

import (
	"cmp"
	"slices"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/text/cite"
)

// resolve lists the commits that a name stands for; for a merge, those that it brought in.
func (s *Set) resolve(name cite.Name) (commits []index.Pos) {
	ours := cmp.Or(s.Syntax.GitLab, s.Syntax.GitHub)
	if name.Pull != 0 && (ours != "" && !s.Foreign && !cite.IsRepository(name.Repository, ours) || s.isIssue(name.Pull)) {
		return nil
	}
	for _, p := range s.History.Named(name.String()) {
		if name.Pull == 0 || !s.IsImported(p) {
			commits = append(commits, s.Work(p)...)
		}
	}
	if name.Pull != 0 && commits == nil {
		return s.trackedPull(name.Pull)
	}
	return commits
}

// mayRevert lists the commits whose message may say that it reverts p.
func (s *Set) mayRevert(p index.Pos) []index.Pos {
	return slices.Clone(s.plain().reverting.get(p, func(p index.Pos) []index.Pos { return s.namingAs(s.History.Reverting, p) }))
}

// mayContinue lists the commits whose message may say that it copies p, or follows it up.
func (s *Set) mayContinue(p index.Pos) []index.Pos {
	return slices.Clone(s.plain().continuing.get(p, func(p index.Pos) []index.Pos { return s.namingAs(s.History.Continuing, p) }))
}

// namingAs lists the commits that a search finds for p, or for a merge that brought it in.
func (s *Set) namingAs(search func(index.Pos) []index.Pos, p index.Pos) (commits []index.Pos) {
	for _, named := range append(s.landings(p), p) {
		for _, by := range search(named) {
			commits = append(commits, s.Work(by)...)
		}
	}
	return slices.DeleteFunc(commits, func(by index.Pos) bool { return by == p })
}

// pullIn returns the pull request that a commit says it lands, or 0. On GitLab, "#12" is always an issue.
func (s *Set) pullIn(p index.Pos) int {
	if s.Syntax.GitLab != "" {
		return cite.Pull(s.History.Commit(p).Message)
	}
	return cite.LikelyPull(s.History.Commit(p).Message)
}

// PullOf returns the pull request that landed a commit, or 0, and its merge, or None if it was squashed.
func (s *Set) PullOf(p index.Pos) (number int, merge index.Pos) {
	for _, by := range append([]index.Pos{p}, s.landings(p)...) {
		if number = s.pullIn(by); number == 0 || s.isIssue(number) && !s.History.IsMerge(by) {
			continue
		}
		if s.History.IsMerge(by) {
			return number, by
		}
		return number, index.None
	}
	return 0, index.None
}

// FollowUps lists the later commits that say they complete or mend a commit or a twin of it, as "Fixes: 3f9c2ab" does.
func (s *Set) FollowUps(p index.Pos) (commits []index.Pos) {
	for _, twin := range s.Twins(p) {
		for _, later := range s.mayContinue(twin) {
			names := cite.FollowedUp(s.History.Commit(later).Message)
			if slices.ContainsFunc(names, func(n cite.Name) bool { return slices.Contains(s.resolve(n), twin) }) && !s.History.IsAncestor(later, twin) {
				commits = append(commits, later)
			}
		}
	}
	slices.Sort(commits)
	return slices.Compact(commits)
}

// OfPull returns the title and the commits of one of our pull requests, as the history or the tracker has them.
func (s *Set) OfPull(number int) (title string, commits []index.Pos) {
	if s.isIssue(number) {
		return "", nil
	}
	if landings := s.landingsOf(number); len(landings) > 0 {
		first := slices.MinFunc(landings, s.defaultFirst)
		title, commits = cite.Title(s.History.Commit(first).Message), s.Work(first)
	} else {
		commits = s.trackedPull(number)
	}
	if title == "" && commits != nil {
		title = cite.Title(s.History.Commit(commits[0]).Message)
	}
	return title, commits
}
