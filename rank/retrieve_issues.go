package rank

import (
	"cmp"
	"errors"
	"slices"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/search"
	"github.com/git-easylink/git-easylink/issues"
)

const (
	issuesRanked   = 40
	issuesAlike    = 12 // of those, the ones that are compared closely
	issuesSearched = 100
	fixedSearched  = 24 // of those, the ones with a fix that a search compares
	issuesTied     = 8  // linked or named
	fixesPerIssue  = 2
	mostByIssues   = 32
	titleWeight    = 1
)

// matchIssues finds the stored issues that read like this one, are linked to it, or are named in it.
func (run *ranking) matchIssues(query search.Query, mentions []*mention) error {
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
		if run.isSearch() {
			depth = issuesSearched
		}
		var err error
		if run.hits, err = run.issueWords.Best(query, titleWeight, depth, func(key string) bool { return key != string(run.Issue.Key) }); err != nil {
			return err
		}
	}
	for _, relation := range related {
		if len(run.alike) < issuesTied && relation.Key != run.Issue.Key {
			if m := run.addAlike(relation.Key); m.relation.Key == "" || m.relation.Kind() == issues.OtherRelation {
				m.relation = relation
			}
		}
	}
	for _, named := range mentions {
		key := issues.Key(named.Issue)
		// "UTF-8" has the form of a key too.
		if key != "" && key != run.Issue.Key && len(run.alike) < issuesTied && (key.Project() == run.Issue.Key.Project() || run.matchOf(key).stored) {
			m := run.addAlike(key)
			m.mention = cmp.Or(m.mention, named)
		}
	}
	fixed := 0
	for i, hit := range run.hits {
		// A search has little else to go by, and many of the best hits have no fix to offer.
		key := issues.Key(hit.Key)
		if i < issuesAlike || len(run.exact) > 0 && len(run.matchOf(key).exact) > 0 || run.isSearch() && fixed < fixedSearched && run.hasFix(key) {
			fixed += min(1, len(run.addAlike(key).fixes))
		}
	}
	return run.followDuplicates()
}

func (run *ranking) addAlike(key issues.Key) *issueMatch {
	m := run.matchOf(key)
	if !slices.Contains(run.alike, m) {
		run.alike, m.fixes = append(run.alike, m), run.changesFixing(m.Issue)
	}
	return m
}

// followDuplicates lets a fixed issue match as well as its best duplicate does, since that one is often in the user's own words.
func (run *ranking) followDuplicates() error {
	for _, m := range slices.Clone(run.alike) {
		if len(m.fixes) > 0 || m.rank < 0 {
			continue
		}
		related, err := run.issues.RelatedTo(m.Key)
		if err != nil {
			return err
		}
		for _, relation := range related {
			if relation.Kind() == issues.Duplicate && relation.Key != run.Issue.Key && run.hasFix(relation.Key) {
				if original := run.addAlike(relation.Key); original.score < m.score {
					original.resemblance, original.duplicate = m.resemblance, m.Issue
				}
				break
			}
		}
	}
	return nil
}

// matchOf compares another issue with this one. It need not be stored.
func (run *ranking) matchOf(key issues.Key) *issueMatch {
	if run.matches[key] == nil {
		run.matches[key] = run.compare(run.otherIssue(key))
	}
	return run.matches[key]
}

// otherIssue returns an issue from the store or, failing that, one with only its key.
func (run *ranking) otherIssue(key issues.Key) (_ *issues.Issue, stored bool) {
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

func (run *ranking) hasFix(key issues.Key) bool {
	issue, _ := run.otherIssue(key)
	return len(run.Links.FixesOf(issue)) > 0
}

// changesFixing lists an issue's recorded fixes, one twin of each.
func (run *ranking) changesFixing(issue *issues.Issue) (fixes []index.Pos) {
	for _, p := range run.Links.FixesOf(issue) {
		if !run.history.IsMerge(p) && !slices.ContainsFunc(fixes, func(fix index.Pos) bool { return run.history.Change(fix) == run.history.Change(p) }) {
			fixes = append(fixes, p)
		}
	}
	return fixes
}

// retrieveByIssues admits the recorded fixes of those issues: of many, the first and those that match best.
func (run *ranking) retrieveByIssues() {
	admitted := 0
	for _, m := range run.alike {
		best := leaders{most: fixesPerIssue}
		for i, fix := range run.onDefaultFirst(m.fixes) {
			for _, twin := range run.history.Twins(fix) {
				if run.allowed(twin) != index.None {
					best.offer(twin, run.wordScore(twin)+0.3*nearness(i))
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
