package corpus

import (
	"context"
	"slices"
	"time"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/text/cite"
	"github.com/git-easylink/git-easylink/internal/text/words"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/rank"
)

// Seen is the case's issue as a ranker may see it. Without resolved, it lacks all that is set when an issue is closed.
func (c Case) Seen(resolved bool) *issues.Issue {
	issue := *c.Issue
	if !resolved {
		issue.Resolved, issue.Updated, issue.FixVersions = time.Time{}, time.Time{}, nil
		issue.Status, issue.Category, issue.Resolution = "", "", ""
	}
	return &issue
}

// Sources is what a ranker may read of the project. The embedder may be nil.
func (p *Project) Sources(ctx context.Context, resolved bool, embedder index.Embedder) (rank.Sources, error) {
	store, err := p.store(ctx, resolved)
	return rank.Sources{History: p.History, Issues: store, Embedder: embedder}, err
}

// Query asks for a case's fixes among the commits of HEAD. It hides the issue's
// number, and every link but those of other issues to commits that are older than the issue.
func (p *Project) Query(c Case, resolved bool) rank.Query {
	issue := c.Seen(resolved)
	if issue.Outcome() == issues.Declined { // which would be the answer
		issue.Status, issue.Resolution = "Closed", ""
	}
	return rank.Query{Issue: issue, Among: p.OnHead, Blind: true, Links: p.Before(c.Issue.Created, c.Issue.Key)}
}

// IsFix reports one of a case's true commits, a twin of one, or a commit that one merged.
func (p *Project) IsFix(c Case, commit index.Pos) bool {
	return slices.ContainsFunc(c.Fixes, func(fix index.Pos) bool {
		return p.History.Change(fix) == p.History.Change(commit) || p.History.LandedBy(commit) == fix
	})
}

// IsHard reports a case where no true commit's subject shares most of its words with the title.
func (p *Project) IsHard(c Case) bool {
	title := words.Count(c.Issue.Title)
	return !slices.ContainsFunc(c.Fixes, func(fix index.Pos) bool {
		subject, shared := words.Count(cite.Subject(p.History.Commit(fix).Message)), 0
		for _, entry := range subject {
			if slices.ContainsFunc(title, func(e words.Entry) bool { return e.Term == entry.Term }) {
				shared++
			}
		}
		return 2*shared > len(subject)
	})
}

// Unfixed narrows a query's commits so that the right answer is none. Beside the true commits go
// any others that the history records as fixes, such as the rest of a pull request that cites the issue.
func (p *Project) Unfixed(c Case, among func(index.Pos) bool) func(index.Pos) bool {
	var recorded Case
	for _, link := range p.linkSet.OfIssue(c.Issue) {
		if link.Relation.IsFix() {
			recorded.Fixes = append(recorded.Fixes, link.Commit)
		}
	}
	return func(commit index.Pos) bool {
		return (among == nil || among(commit)) && !p.IsFix(c, commit) && !p.IsFix(recorded, commit)
	}
}

// Solves reports an issue that a commit, or a twin of it, is known to fix.
func (p *Project) Solves(commit index.Pos, key issues.Key) bool {
	return slices.Contains(p.fixedBy[p.History.Change(commit)], key)
}
