package audit

import (
	"regexp"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/record/finding"
	"github.com/git-easylink/git-easylink/internal/release"
	"github.com/git-easylink/git-easylink/internal/text/cite"
	"github.com/git-easylink/git-easylink/issues"
)

// Rules are a team's choices.
type Rules struct {
	Subjects []*regexp.Regexp // commits that need no issue
	Authors  []*regexp.Regexp // likewise, matched against "Name <address>"
	Paths    Paths            // a commit that changes nothing else has no findings
	Labels   []string         // an issue with such a label, type or component has no findings

	Failing       []finding.Kind
	FailUnchecked bool
}

// Paths are the lines of a .gitignore.
type Paths []gitignore.Pattern

// ParsePaths reads patterns as .gitignore has them.
func ParsePaths(patterns []string) (parsed Paths) {
	for _, pattern := range patterns {
		parsed = append(parsed, gitignore.ParsePattern(pattern, nil))
	}
	return parsed
}

// match returns what the last pattern that matches says of a path.
func (p Paths) match(path string, isFolder bool) gitignore.MatchResult {
	for _, pattern := range slices.Backward(p) {
		if result := pattern.Match(strings.Split(path, "/"), isFolder); result != gitignore.NoMatch {
			return result
		}
	}
	return gitignore.NoMatch
}

// coverAll reports a commit that changes only these paths.
func (p Paths) coverAll(c *index.Commit) bool {
	return release.ChangesOnly(c, func(path string) bool { return p.match(path, false) == gitignore.Exclude })
}

func (p Paths) coverFolder(path string) bool { return p.match(path, true) == gitignore.Exclude }

// exceptAny reports a commit that changes a path which a pattern with "!" brings back.
func (p Paths) exceptAny(c *index.Commit) bool {
	return len(p) > 0 && slices.ContainsFunc(c.Files, func(f index.File) bool { return p.match(f.Path, false) == gitignore.Include })
}

func (r Rules) ignores(c *index.Commit) bool {
	return matches(r.Subjects, cite.Subject(c.Message)) || matches(r.Authors, authorOf(c)) || r.Paths.coverAll(c)
}

func authorOf(c *index.Commit) string { return c.Author + " <" + c.AuthorEmail + ">" }

func matches(patterns []*regexp.Regexp, text string) bool {
	return slices.ContainsFunc(patterns, func(p *regexp.Regexp) bool { return p.MatchString(text) })
}

// hasLabel reports an issue with one of some names as its type, a label or a component.
func hasLabel(issue *issues.Issue, names []string) bool {
	return slices.ContainsFunc(names, func(label string) bool {
		is := func(name string) bool { return strings.EqualFold(name, label) }
		return is(issue.Type) || slices.ContainsFunc(issue.Labels, is) || slices.ContainsFunc(issue.Components, is)
	})
}
