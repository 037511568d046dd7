package easylink

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/record/links"
	"github.com/git-easylink/git-easylink/internal/release"
	"github.com/git-easylink/git-easylink/internal/text/cite"
	"github.com/git-easylink/git-easylink/internal/versions"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/rank"
)

// AdvisoryInfo is what an answer adds for a security advisory.
type AdvisoryInfo struct {
	Aliases  []issues.Key `json:"aliases"`
	FixedIn  []string     `json:"fixed_in"`            // the versions that it gives
	PointsTo string       `json:"points_to,omitempty"` // without those, the release that the commits which name it point to
	NamedBy  []Match      `json:"named_by"`            // the commits that have its id, which makes none of them its fix
}

// addAdvisory gives an answer what the history says of an advisory's id.
func (c *call) addAdvisory(a *Answer, linkSet *links.Set, advisory *issues.Issue) error {
	if advisory.Status == NotStored {
		a.Issue.Outcome = issues.Unknown
	}
	info := &AdvisoryInfo{Aliases: append([]issues.Key{}, advisory.OldKeys...), FixedIn: append([]string{}, advisory.FixVersions...), NamedBy: []Match{}}
	h := linkSet.History
	namings, err := h.Namings(c.ctx, fmt.Sprint(advisory.Keys()))
	if len(advisory.FixVersions) == 0 {
		info.PointsTo = h.PointedRelease(namings)
	}
	listed := map[index.Pos]bool{}
	for _, n := range namings {
		isSettled := slices.ContainsFunc(linkSet.Work(n.Commit), func(p index.Pos) bool { return linkSet.Settled(advisory.Key, p) })
		if !listed[h.Change(n.Commit)] && !isSettled {
			info.NamedBy = append(info.NamedBy, Match{CommitInfo: linkSet.Describe(n.Commit), Reasons: []string{n.Phrase()}})
		}
		listed[h.Change(n.Commit)] = true
	}
	a.Advisory = info
	return err
}

// mostAdvisoriesGuessed bounds the advisories that are asked about for one commit, each of which is a whole query.
const mostAdvisoriesGuessed = 12

// withAdvisories adds to a commit's guesses the advisories that it may have fixed.
func (c *call) withAdvisories(result rank.Result, linkSet *links.Set, commit index.Pos) (rank.Result, error) {
	advisories, err := advisoriesNear(linkSet, commit)
	if err != nil || len(advisories) == 0 {
		return result, err
	}
	ranker, err := c.ranker(rank.Fused, Servers{})
	if err != nil {
		return result, err
	}
	for _, advisory := range advisories[:min(len(advisories), mostAdvisoriesGuessed)] {
		found, err := ranker.Find(c.ctx, rank.Query{Issue: advisory, Limit: defaultLimit, Links: linkSet})
		if err != nil {
			return result, err
		}
		if at := slices.IndexFunc(found.Candidates, func(guess rank.Candidate) bool {
			return slices.ContainsFunc(linkSet.Work(commit), func(p index.Pos) bool { return linkSet.History.Change(p) == linkSet.History.Change(guess.Commit) })
		}); at >= 0 {
			result.Candidates = append(result.Candidates, found.Candidates[at])
		}
	}
	slices.SortStableFunc(result.Candidates, func(a, b rank.Candidate) int { return cmp.Compare(b.Confidence, a.Confidence) })
	if len(result.Candidates) > 0 && result.Candidates[0].Confidence >= rank.LikelyFrom {
		result.Verdict = rank.Likely
	} else if len(result.Candidates) > 0 && result.Candidates[0].Confidence >= rank.UnsureFrom {
		result.Verdict = rank.Unsure
	}
	return result, nil
}

// advisoriesNear lists those that a commit names, and then those that its release fixed. It leaves out any with a fix on record.
func advisoriesNear(linkSet *links.Set, commit index.Pos) (near []*issues.Issue, _ error) {
	add := func(advisory *issues.Issue) {
		if !slices.ContainsFunc(near, func(a *issues.Issue) bool { return a.Key == advisory.Key }) && len(linkSet.FixesOf(advisory)) == 0 {
			near = append(near, advisory)
		}
	}
	for id := range cite.Advisories(linkSet.History.Commit(commit).Message) {
		advisory, err := linkSet.Store.Get(issues.Key(id.ID))
		if errors.Is(err, issues.ErrNotFound) {
			advisory = &issues.Issue{Key: issues.Key(id.ID), Status: NotStored}
		} else if err != nil {
			return nil, err
		}
		if add(advisory); len(near) == mostAdvisoriesGuessed {
			return near, nil
		}
	}
	for advisory, err := range linkSet.Store.Advisories() {
		if err != nil {
			return nil, err
		}
		shipped, _ := versions.Parse(linkSet.History.Release(commit))
		if slices.ContainsFunc(versions.Read(advisory.FixVersions), func(n versions.Name) bool { return n.Release().Compare(shipped.Release()) == 0 }) {
			add(advisory)
		}
	}
	return near, nil
}

// whyAdvisory answers as Find does, since what stands behind an id is its fix.
func (c *call) whyAdvisory(name string, limit int) (*Answer, error) {
	f, err := c.newFinder(Ranking{Limit: limit})
	if err != nil {
		return nil, err
	}
	advisory, _, err := c.issueOrCited(name)
	if err != nil {
		return nil, err
	}
	return f.find(rank.Query{Issue: advisory})
}

// storedAdvisories lists those that stand. To check none would be no clean bill.
func (c *call) storedAdvisories() ([]*issues.Issue, error) {
	checker, err := c.checker()
	if err != nil {
		return nil, err
	}
	advisories, err := checker.Advisories()
	if err == nil && advisories == nil {
		err = KindNotReady.mark(release.ErrNoAdvisories)
	}
	return advisories, err
}

// guessAdvisory gives the likeliest commit for an advisory with no fix on record, or nil if none convinces.
func (c *call) guessAdvisory(checker *release.Checker, advisory *issues.Issue, tip index.Pos) (*release.GuessedFix, error) {
	ranker, err := c.ranker(rank.Fused, Servers{})
	if err != nil {
		return nil, err
	}
	result, err := ranker.Find(c.ctx, rank.Query{Issue: advisory, Limit: 1, Links: checker.Links})
	if err != nil || result.Verdict == rank.None {
		return nil, err
	}
	best := result.Candidates[0]
	return checker.Guessed(best.Commit, roundedDown(best.Confidence), tip), nil
}
