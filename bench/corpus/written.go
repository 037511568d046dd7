package corpus

import (
	"cmp"
	"context"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/record/links"
	"github.com/git-easylink/git-easylink/issues"
)

// AsWritten returns the project as a user has it, with nothing hidden. Each issue is stored as edit leaves a copy of it, unless that returns false.
func (p *Project) AsWritten(ctx context.Context, edit func(*issues.Issue) bool) (*links.Set, error) {
	var list []*issues.Issue
	for _, c := range p.all {
		if issue := *c.Written; edit(&issue) {
			list = append(list, &issue)
		}
	}
	store, err := p.newStore(ctx, list)
	return &links.Set{History: p.linkSet.History, Syntax: p.linkSet.Syntax, Store: store, Decisions: p.linkSet.Decisions}, err
}

// WrittenHistory is the history with its messages whole.
func (p *Project) WrittenHistory() *index.History { return p.linkSet.History }

// With is an edit for AsWritten that stores some cases' issues as they have them.
func With(cases []Case) func(*issues.Issue) bool {
	written := writtenOf(cases)
	return func(issue *issues.Issue) bool {
		*issue = *cmp.Or(written[issue.Key], issue)
		return true
	}
}

// Without is an edit for AsWritten that leaves some cases' issues out.
func Without(cases []Case) func(*issues.Issue) bool {
	written := writtenOf(cases)
	return func(issue *issues.Issue) bool { return written[issue.Key] == nil }
}

func writtenOf(cases []Case) map[issues.Key]*issues.Issue {
	written := map[issues.Key]*issues.Issue{}
	for _, c := range cases {
		written[c.Issue.Key] = c.Written
	}
	return written
}

// Symptom is what someone who met a case's fault might search for: its title and the start of its description, without keys.
func (c Case) Symptom() *issues.Issue {
	const mostRunes = 6000
	body := []rune(c.Issue.Body)
	return &issues.Issue{Title: c.Issue.Title + "\n" + string(body[:min(len(body), mostRunes)])}
}

// Case returns any issue of the project. Its Fixes may be none.
func (p *Project) Case(key issues.Key) (Case, bool) {
	at, known := p.byKey[key]
	if !known {
		return Case{}, false
	}
	return p.all[at], true
}
