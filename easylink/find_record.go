package easylink

import (
	"slices"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/record/links"
	"github.com/git-easylink/git-easylink/internal/release"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/rank"
)

// pendingRecord lets ranking go on while git compares the patches of an issue's recorded fixes.
type pendingRecord struct {
	*links.Set
	wait func()
}

// Settled waits for that, so that no twin of a fix on record is guessed.
func (r pendingRecord) Settled(key issues.Key, p index.Pos) bool {
	r.wait()
	return r.Set.Settled(key, p)
}

// addRecord gives an answer an issue's links, here and in the sibling clones, and says where the fix has got to.
func (c *call) addRecord(a *Answer, linkSet *links.Set, issue *issues.Issue, fix release.Fix, shipping *Shipping) error {
	for _, link := range linkSet.OfIssue(issue) {
		a.record(Match{CommitInfo: linkSet.Describe(link.Commit)}, link)
	}
	for _, s := range c.siblings() {
		for _, link := range s.OfIssue(issue) {
			a.record(Match{CommitInfo: s.Describe(link.Commit), Repository: s.name}, link)
		}
	}
	a.CausedBy, a.Caused = blameMatches(linkSet, linkSet.CausesOf(issue)), blameMatches(linkSet, linkSet.EffectsOf(issue))
	dropReleasesWithout(fix, shipping, a.Recorded, linkSet)
	a.Shipping, a.Lost = shipping, lostLinks(linkSet, linkSet.LostOf(issue.Key))
	if issue.Key.IsAdvisory() {
		return c.addAdvisory(a, linkSet, issue)
	}
	return nil
}

// dropReleasesWithout takes from a fix's commits a first release that has their ids and none of the fix.
func dropReleasesWithout(fix release.Fix, shipping *Shipping, recorded []Match, linkSet *links.Set) {
	checker, tags := release.NewChecker(linkSet, nil), linkSet.History.Tags()
	for _, m := range recorded {
		if m.Repository != "" || !m.Relation.IsFix() || slices.Contains(shipping.Releases, m.Release) {
			continue
		}
		at := slices.IndexFunc(tags, func(tag index.Ref) bool { return tag.Name == m.Release })
		if at >= 0 && checker.Presence(fix, checker.At(tags[at].Commit)).Held() == nil {
			m.Release = ""
		}
	}
}

func blameMatches(linkSet *links.Set, list []links.Blame) (matches []Match) {
	for _, blame := range list {
		var m Match
		if blame.Issue != nil {
			m = issueMatch(blame.Issue)
		}
		if m.Source = blame.Source; blame.Commit != index.None {
			m.CommitInfo = linkSet.Describe(blame.Commit)
		}
		matches = append(matches, m)
	}
	return matches
}

// findPull answers with the commits of the pull request that a name stands for, or with nil.
func (f *finder) findPull(name string) (*Answer, error) {
	syntax, err := f.syntax()
	if number, _ := syntax.ParsePull(name); err != nil || number == 0 {
		return nil, err
	}
	linkSet, err := f.linkSet()
	if err != nil {
		return nil, err
	}
	pull, commits, err := f.pullNamed(linkSet, name)
	if pull == nil {
		return nil, err
	}
	checker, err := f.checkerOf(linkSet)
	if err != nil {
		return nil, err
	}
	a := newAnswer(f.Method, rank.Result{Verdict: rank.None})
	a.Issue = &IssueInfo{Key: pull.Key, Title: pull.Title, State: "pull request"}
	for _, link := range linkSet.OfChanges(commits) {
		m := Match{CommitInfo: linkSet.Describe(link.Commit)}
		if link.Source = FromMessage; link.Relation.IsFix() && !slices.Contains(commits, link.Commit) {
			link.Relation = Backport
		}
		a.record(m, link)
	}
	a.Shipping = checker.Shipping(checker.FixBy(pull, commits))
	return a, nil
}

// findUnstored answers for an issue of which only the key is known, which leaves nothing to guess from.
func (f *finder) findUnstored(issue *issues.Issue) (*Answer, error) {
	linkSet, err := f.linkSet()
	if err != nil {
		return nil, err
	}
	fix, shipping, err := f.shipping(linkSet, issue)
	if err != nil {
		return nil, err
	}
	a := newAnswer(f.Method, rank.Result{Verdict: rank.None})
	a.Issue = &IssueInfo{Key: issue.Key, State: NotStored}
	return orNil(a, f.addRecord(a, linkSet, issue, fix, shipping))
}

// NotStored is the state of an issue that commits cite and the store lacks.
const NotStored = "not stored"
