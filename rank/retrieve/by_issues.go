package retrieve

import (
	"cmp"
	"errors"
	"slices"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/search"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/rank/learn"
)

const (
	issuesRanked   = 40
	IssuesAlike    = 12 // of those, the ones that are compared closely
	issuesSearched = 100
	fixedSearched  = 24 // of those, the ones with a fix that a search compares
	issuesTied     = 8  // linked or named
	fixesPerIssue  = 2
	mostByIssues   = 32
	titleWeight    = 1
)

// matchIssues finds the stored issues that read like this one, are linked to it, or are named in it.
func (run *Run) matchIssues(query search.Query, mentions []*Mention) error {
	related := run.Issue.Related
	if run.issues != nil && run.Issue.Key != "" && !run.Blind {
		fromStore, err := run.issues.RelatedTo(run.Issue.Key)
		if err != nil {
			return err
		}
		related = slices.Concat(related, fromStore)
	}
	if run.issueWords != nil {
		depth := issuesRanked
		if run.IsSearch() {
			depth = issuesSearched
		}
		var err error
		if run.Hits, err = run.issueWords.Best(query, titleWeight, depth, func(key string) bool { return key != string(run.Issue.Key) }); err != nil {
			return err
		}
	}
	for _, relation := range related {
		if len(run.Alike) < issuesTied && relation.Key != run.Issue.Key {
			if m := run.addAlike(relation.Key); m.Relation.Key == "" || m.Relation.Kind() == issues.OtherRelation {
				m.Relation = relation
			}
		}
	}
	for _, named := range mentions {
		key := issues.Key(named.Issue)
		// "UTF-8" has the form of a key too.
		if key != "" && key != run.Issue.Key && len(run.Alike) < issuesTied && (key.Project() == run.Issue.Key.Project() || run.MatchOf(key).Stored) {
			m := run.addAlike(key)
			m.Mention = cmp.Or(m.Mention, named)
		}
	}
	fixed := 0
	for i, hit := range run.Hits {
		// A search has little else to go by, and many of the best hits have no fix to offer.
		key := issues.Key(hit.Key)
		if i < IssuesAlike || len(run.Exact) > 0 && len(run.MatchOf(key).Exact) > 0 || run.IsSearch() && fixed < fixedSearched && run.hasFix(key) {
			fixed += min(1, len(run.addAlike(key).Fixes))
		}
	}
	return run.followDuplicates()
}

func (run *Run) addAlike(key issues.Key) *IssueMatch {
	m := run.MatchOf(key)
	if !slices.Contains(run.Alike, m) {
		run.Alike, m.Fixes = append(run.Alike, m), run.changesFixing(m.Issue)
	}
	return m
}

// followDuplicates lets a fixed issue match as well as its best duplicate does, since that one is often in the user's own words.
func (run *Run) followDuplicates() error {
	for _, m := range slices.Clone(run.Alike) {
		if len(m.Fixes) > 0 || m.Rank < 0 {
			continue
		}
		related, err := run.issues.RelatedTo(m.Key)
		if err != nil {
			return err
		}
		for _, relation := range related {
			if relation.Kind() == issues.Duplicate && relation.Key != run.Issue.Key && run.hasFix(relation.Key) {
				if original := run.addAlike(relation.Key); original.Score < m.Score {
					original.Resemblance, original.Duplicate = m.Resemblance, m.Issue
				}
				break
			}
		}
	}
	return nil
}

// MatchOf compares another issue with this one. It need not be stored.
func (run *Run) MatchOf(key issues.Key) *IssueMatch {
	if run.Matches[key] == nil {
		run.Matches[key] = run.compare(run.otherIssue(key))
	}
	return run.Matches[key]
}

// otherIssue returns an issue from the store or, failing that, one with only its key.
func (run *Run) otherIssue(key issues.Key) (_ *issues.Issue, stored bool) {
	if run.issues != nil {
		issue, err := run.issues.Get(key)
		if err == nil {
			return issue, true
		}
		if !errors.Is(err, issues.ErrNotFound) {
			run.fail(err)
		}
	}
	return &issues.Issue{Key: key}, false
}

func (run *Run) hasFix(key issues.Key) bool {
	issue, _ := run.otherIssue(key)
	return len(run.Links.FixesOf(issue)) > 0
}

// changesFixing lists an issue's recorded fixes, one twin of each.
func (run *Run) changesFixing(issue *issues.Issue) (fixes []index.Pos) {
	for _, p := range run.Links.FixesOf(issue) {
		if !run.History.IsMerge(p) && !slices.ContainsFunc(fixes, func(fix index.Pos) bool { return run.History.Change(fix) == run.History.Change(p) }) {
			fixes = append(fixes, p)
		}
	}
	return fixes
}

// retrieveByIssues admits the recorded fixes of those issues: of many, the first and those that match best.
func (run *Run) retrieveByIssues() {
	admitted := 0
	for _, m := range run.Alike {
		best := leaders{most: fixesPerIssue}
		for i, fix := range run.OnDefaultFirst(m.Fixes) {
			for _, twin := range run.History.Twins(fix) {
				if run.allowed(twin) != index.None {
					best.offer(twin, run.WordScore(twin)+0.3*learn.Nearness(i))
					break
				}
			}
		}
		if admitted < mostByIssues {
			run.admitAll(&best, byIssues)
			admitted += len(best.scored)
		}
	}
}
