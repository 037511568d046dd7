package corpus

import (
	"slices"
	"time"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/text/clues"
	"github.com/git-easylink/git-easylink/issues"
)

// The issues that users bring have no commit that cites them. These functions find such issues whose fix is known all the same.

// Duplicates lists the issues that no commit cites, and that a link or a closing comment ties to a fixed issue as
// the same fault. Their Fixes are that one's, and Original names it.
func (p *Project) Duplicates() (found []Case) {
	for _, c := range p.all {
		if len(c.Fixes) > 0 || c.Issue.Created.IsZero() {
			continue
		}
		var originals []issues.Key
		for _, relation := range c.Written.Related {
			if relation.Kind() == issues.Duplicate {
				originals = append(originals, relation.Key)
			}
		}
		for _, named := range closingPointers(c.Written) {
			originals = append(originals, issues.Key(named.Issue))
		}
		if at := slices.IndexFunc(originals, func(key issues.Key) bool { return len(p.fixes[key]) > 0 }); at >= 0 {
			c.Original, c.Fixes = originals[at], p.fixes[originals[at]]
			found = append(found, c)
		}
	}
	return found
}

// Shared lists the cases whose first fix cites another issue or two as well. With its own key hidden, such a fix cites only those.
func (p *Project) Shared() (found []Case) {
	everything := p.Hiding(func(issues.Key, index.Pos) bool { return false })
	for _, c := range p.Cases {
		others := slices.DeleteFunc(everything.FixedBy(c.Fixes[0]), func(key issues.Key) bool { return key == c.Issue.Key })
		if len(others) == 1 || len(others) == 2 {
			if at := slices.IndexFunc(others, func(key issues.Key) bool { return len(p.fixes[key]) > 0 }); at >= 0 {
				c.Original = others[at]
			}
			found = append(found, c)
		}
	}
	return found
}

// Pointed lists the issues that no commit cites, and whose closing comments say which commit fixed them.
func (p *Project) Pointed() (found []Case) {
	const freshFor = 30 * 24 * time.Hour
	h := p.linkSet.History
	for _, c := range p.all {
		if len(c.Fixes) > 0 || c.Issue.Created.IsZero() || c.Issue.Outcome() != issues.Fixed {
			continue
		}
		for _, named := range closingPointers(c.Written) {
			for _, commit := range h.Named(named.Name()) {
				if named.at.Sub(time.Unix(h.Time(commit), 0)).Abs() < freshFor {
					c.Fixes = append(c.Fixes, p.linkSet.Work(commit)...)
				}
			}
		}
		if c.Fixes = p.onHeadOnly(c.Fixes); len(c.Fixes) > 0 {
			found = append(found, c)
		}
	}
	return found
}

type datedPointer struct {
	clues.Pointer
	at time.Time
}

// closingPointers lists what an issue's last comments name as its fix.
func closingPointers(issue *issues.Issue) (found []datedPointer) {
	const closing = 4
	for _, comment := range issue.Comments[max(0, len(issue.Comments)-closing):] {
		for _, p := range clues.Pointers(comment.Body) {
			if p.Fixing && !p.Causing && p.Issue != string(issue.Key) {
				found = append(found, datedPointer{p, comment.Created})
			}
		}
	}
	return found
}
