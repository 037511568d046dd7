package release

import (
	"slices"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/record/links"
	"github.com/git-easylink/git-easylink/internal/text/cite"
	"github.com/git-easylink/git-easylink/issues"
)

// Fix is what is on record as fixing an issue, on every branch.
type Fix struct {
	Issue   *issues.Issue
	Changes []Change // oldest first

	isIssue bool
	commit  string // that it was asked for by
}

// Change is one of a fix's commits, with its copies and reverts.
type Change struct {
	links.Timeline
	Aside   bool // only tests, documentation or a message, of a fix that has more
	Late    bool // other work that cites the issue, long after that was done with
	Retry   bool // its message says that an earlier attempt failed
	Partial bool // its message says that it is only a part of the fix
}

// isEssential reports a change without which a revision does not have the fix.
func (c Change) isEssential() bool { return !c.Aside && !c.Late }

// lateSeconds is how long after an issue's fix and resolution a commit that cites it may be other work.
const lateSeconds = 90 * 24 * 60 * 60

// FixOf gathers an issue's fix from the record, and from more links that the caller has come across.
func (c *Checker) FixOf(issue *issues.Issue, more ...links.Link) Fix {
	linked := c.Links.OfIssue(issue)
	for _, link := range more {
		if !slices.ContainsFunc(linked, func(l links.Link) bool { return l.Commit == link.Commit }) {
			linked = append(linked, link)
		}
	}
	slices.SortFunc(linked, func(a, b links.Link) int { return int(a.Commit - b.Commit) })
	fix := c.fixFrom(issue, linked)
	fix.isIssue = true
	return fix
}

// FixBy makes a fix of some commits, such as a pull request's, with their copies and reverts.
func (c *Checker) FixBy(name *issues.Issue, commits []index.Pos) Fix {
	fix := c.fixFrom(name, c.Links.OfChanges(commits))
	for i := range fix.Changes {
		fix.Changes[i].Aside = false
	}
	return fix
}

// FixAt is FixBy for one commit, or for those that a merge brought in.
func (c *Checker) FixAt(p index.Pos) Fix {
	fix := c.FixBy(&issues.Issue{Title: cite.Headline(c.history.Commit(p).Message)}, c.Links.Work(p))
	fix.commit = c.history.ID(p)
	return fix
}

func (c *Checker) fixFrom(issue *issues.Issue, linked []links.Link) Fix {
	h, fix := c.history, Fix{Issue: issue}
	for _, t := range c.Links.Timelines(c.withoutBookkeeping(linked)) {
		// What a pick onto the default branch lost is a part of the change too.
		if origin := h.Lookup(h.Origin(t.Change)); slices.ContainsFunc(t.Events, func(e links.Event) bool { return e.Commit == origin && e.Applies }) &&
			(!ChangesSource(h.Commit(t.Change)) || c.Links.HasPatch(origin, t.Change) && !c.Links.HasPatch(t.Change, origin)) {
			t.Change = origin
		}
		commit := h.Commit(t.Change)
		isEmpty := commit.FileCount == 0 && !h.IsMerge(t.Change)
		change := Change{Timeline: t, Aside: isEmpty || IsAside(commit, issue), Retry: cite.SaysEarlierFailed(commit.Message)}
		change.Partial = slices.ContainsFunc(linked, func(l links.Link) bool { return l.Commit == t.Change && l.Part })
		fix.Changes = append(fix.Changes, change)
	}
	isLongAfter := func(change, first Change) bool {
		return !issue.Resolved.IsZero() && h.Time(change.Events[0].Commit) > max(issue.Resolved.Unix(), h.Time(first.Change))+lateSeconds
	}
	first := slices.IndexFunc(fix.Changes, func(change Change) bool { return !change.Aside && !isLongAfter(change, fix.Changes[0]) })
	for i := range fix.Changes {
		change, since := &fix.Changes[i], fix.Changes[max(first, 0)]
		change.Aside = change.Aside && first >= 0
		change.Late = isLongAfter(*change, since) && !change.Retry
	}
	return fix
}

// withoutBookkeeping leaves out a line in a change log, which is no part of a fix that was made elsewhere.
func (c *Checker) withoutBookkeeping(linked []links.Link) []links.Link {
	work := slices.DeleteFunc(slices.Clone(linked), func(l links.Link) bool {
		return l.Relation == links.Mentions || l.Source != links.FromDecision && IsBookkeeping(c.history.Commit(l.Commit))
	})
	if slices.ContainsFunc(work, func(l links.Link) bool { return l.Relation.IsFix() }) {
		return work
	}
	return linked
}
