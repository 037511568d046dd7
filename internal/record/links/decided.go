package links

import (
	"slices"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/record/decisions"
	"github.com/git-easylink/git-easylink/internal/release/finding"
	"github.com/git-easylink/git-easylink/issues"
)

// FromDecision is the Source of a link that a person recorded.
const FromDecision = decisions.Name

const fromBulk = decisions.Name + ", accepted automatically"

// decided is the decisions, placed in the history.
type decided struct {
	ofChange map[index.Pos][]decisions.Decision // by the twin that stands for the change
	ofIssue  map[issues.Key][]decisions.Decision
	lost     []decisions.Decision
}

func (b *Set) decided() *decided {
	b.placeOnce.Do(func() {
		b.placed = decided{ofChange: map[index.Pos][]decisions.Decision{}, ofIssue: map[issues.Key][]decisions.Decision{}}
		for _, d := range b.Decisions {
			if d.Issue != "" {
				d.Issue = b.CurrentKey(d.Issue)
				b.placed.ofIssue[d.Issue] = append(b.placed.ofIssue[d.Issue], d)
			}
			changes := b.Changes(d)
			for _, change := range changes {
				b.placed.ofChange[change] = append(b.placed.ofChange[change], d)
			}
			if d.Commit != "" && len(changes) == 0 {
				b.placed.lost = append(b.placed.lost, d)
			}
		}
	})
	return &b.placed
}

// Changes returns what a decision is about, each by the twin that stands for it:
// its commit, or what that brought in if it is a merge.
func (b *Set) Changes(d decisions.Decision) (changes []index.Pos) {
	named := b.History.Lookup(d.Commit)
	if named == index.None && d.Commit != "" {
		named = b.survivor(d)
	}
	if named == index.None {
		return nil
	}
	for _, p := range b.Work(named) {
		changes = append(changes, b.History.Change(p))
	}
	return changes
}

// survivor finds a copy of a commit that a rebase or a deleted branch took away.
func (b *Set) survivor(d decisions.Decision) index.Pos {
	h := b.History
	b.copiesOnce.Do(func() {
		b.byMark, b.byOrigin = make(map[uint64]index.Pos, h.Len()), map[string]index.Pos{}
		for p := range index.Pos(h.Len()) {
			b.byMark[h.Mark(p)] = p
			if origin := h.Origin(p); origin != "" {
				b.byOrigin[origin[:decisions.ShortestID]] = p
			}
		}
	})
	if p, found := b.byMark[d.Change]; found && d.Change != 0 {
		return p
	}
	if p, found := b.byOrigin[d.Commit[:min(len(d.Commit), decisions.ShortestID)]]; found {
		if shared := min(len(d.Commit), len(h.Origin(p))); d.Commit[:shared] == h.Origin(p)[:shared] {
			return p
		}
	}
	return index.None
}

// Lost lists the decisions whose commit this clone has in no form.
func (b *Set) Lost() []decisions.Decision { return b.decided().lost }

// Disputed lists the links that a rejection of the same pair overrules, as a merge can leave them.
func (b *Set) Disputed() (links []decisions.Decision) {
	for _, d := range b.Decisions {
		if d.Verb == decisions.Link && slices.ContainsFunc(b.Changes(d), func(p index.Pos) bool { return b.rejected(b.CurrentKey(d.Issue), p) }) {
			links = append(links, d)
		}
	}
	return links
}

func (b *Set) decidedOn(p index.Pos) []decisions.Decision {
	return b.decided().ofChange[b.History.Change(p)]
}

// linked returns the links to a commit that people recorded, or else the automatic ones.
func (b *Set) linked(p index.Pos, automatic bool) (found []Link) {
	for _, d := range b.decidedOn(p) {
		if d.Verb == decisions.Link && d.Automatic == automatic {
			link := Link{Issue: d.Issue, Commit: p, Relation: Fixes, Source: FromDecision, Automatic: automatic}
			if automatic {
				link.Source = fromBulk
			}
			found = append(found, link)
		}
	}
	return found
}

func (b *Set) rejected(key issues.Key, p index.Pos) bool {
	return slices.ContainsFunc(b.decidedOn(p), func(d decisions.Decision) bool { return d.Verb == decisions.Reject && d.Issue == key })
}

// IssueWaived reports that a kind of finding is waived for an issue.
func (b *Set) IssueWaived(key issues.Key, kind finding.Kind) bool {
	return covers(b.decided().ofIssue[key], kind)
}

// CommitWaived reports that a kind of finding is waived for a commit or a twin of it.
func (b *Set) CommitWaived(p index.Pos, kind finding.Kind) bool { return covers(b.decidedOn(p), kind) }

func covers(list []decisions.Decision, kind finding.Kind) bool {
	return slices.ContainsFunc(list, func(d decisions.Decision) bool { return d.Covers(kind) })
}
