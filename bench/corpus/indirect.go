package corpus

import (
	"regexp"
	"slices"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/text/clues"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/issues/tracker"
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

var saysDuplicate = regexp.MustCompile(`(?i)\bdup(e|licate[ds]?)?\b`)

// SecondReports lists those of Duplicates that their resolution, a link, a label or a closing comment calls so.
func (p *Project) SecondReports() []Case {
	return slices.DeleteFunc(p.Duplicates(), func(c Case) bool {
		said := append([]string{c.Written.Resolution}, c.Written.Labels...)
		for _, relation := range c.Written.Related {
			said = append(said, relation.Type)
		}
		for _, comment := range closingComments(c.Written) {
			said = append(said, comment.Body)
		}
		return !slices.ContainsFunc(said, saysDuplicate.MatchString)
	})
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

// Stated lists the fixed issues whose only link is a comment that names the fix. Each has lost that comment and all later ones.
func (p *Project) Stated() (found []Case) {
	for _, c := range p.all {
		at := tracker.StatingComment(c.Written)
		if at < 0 || c.Issue.Created.IsZero() || c.Issue.Outcome() != issues.Fixed {
			continue
		}
		written := c.Written
		if c = c.before(at); len(p.linkSet.OfIssue(c.Written)) == 0 {
			if c.Fixes = p.onHeadOnly(p.linkSet.FixesOf(written)); len(c.Fixes) > 0 {
				found = append(found, c)
			}
		}
	}
	return found
}

// before hides the comment that states a case's fix, and all later ones.
func (c Case) before(statement int) Case {
	written := *c.Written
	written.Comments = written.Comments[:min(statement, len(written.Comments))]
	written.Links = slices.DeleteFunc(slices.Clone(written.Links), issues.Link.IsFromComment)
	c.Written, c.Stated = &written, true
	return c
}

// closingPointers lists what an issue's last comments name as its fix.
func closingPointers(issue *issues.Issue) (found []clues.Pointer) {
	for _, comment := range closingComments(issue) {
		for _, p := range clues.Pointers(comment.Body) {
			if p.Fixing && !p.Causing && p.Issue != string(issue.Key) {
				found = append(found, p)
			}
		}
	}
	return found
}

func closingComments(issue *issues.Issue) []issues.Comment {
	const closing = 4
	return issue.Comments[max(0, len(issue.Comments)-closing):]
}
