package audit

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/record/cite"
	"github.com/git-easylink/git-easylink/internal/record/decisions"
	"github.com/git-easylink/git-easylink/internal/release/finding"
	"github.com/git-easylink/git-easylink/issues"
)

// Rules are a team's choices.
type Rules struct {
	Subjects []*regexp.Regexp // commits that need no issue
	Authors  []*regexp.Regexp // likewise, matched against "Name <address>"
	Paths    []string         // as in .gitignore; a commit that changes nothing else needs no issue
	Labels   []string         // an issue with such a label, type or component has no findings
	Failing  []finding.Kind
}

const versionNumber = `v?\d+(\.\d+)+[\w.+-]*`

var (
	chore = regexp.MustCompile(`(?i)` + strings.Join([]string{
		`^\[(maven-release-plugin|gradle release plugin|artifactory-release|release)\]`,
		`^(chore|build|ci)(\((release|deps|deps-dev)\)!?:|(\(\w+\))?: (release|bump|publish)\b)`,
		`^\W*((new |version |releas(e|ed|ing):? |tag(ged|ging)? |publish |cut )*)` + versionNumber + `( release)?\W*$`,
		`^(\S+ )?(prepar(e|ed|ing|ation)|prep|cut(ting)?|start(ing)?|back to|post)\b.{0,30}\b(release|development|snapshot|` + versionNumber + `)( \S+){0,2}$`,
		`^(\S+:? )?(bump|rev|increment|increase|updat|set|chang)\w* (the |up |to )?(project |release |snapshot |package |pom |next )?versions?( numbers?| bump)?( (from|to|for|in|after)\b.*| ` + versionNumber + `|\W*)$`,
		`^(\S+: )?(version bump|bump(ed|ing)? to ` + versionNumber + `|next (development|snapshot) version)`,
		`^(\S+: )?((updat|add|edit)\w* (the )?)?(change ?log|release notes)(\.\w+)?( updates?| (for|with)\b.*|\W*)$`,
		`^release ` + versionNumber + `:`,
	}, "|"))
	bot = regexp.MustCompile(`(?i)\[bot\]|(^|[ <._-])(ro)?bot( <|@)|\b(dependabot|renovate|greenkeeper|github-actions|teamcity|buildbot)\b[^<]*<|^(asf |apache )?jenkins( (ci|user|build\w*|server))? <`)
	// How authors say that a commit has no issue.
	exempt = regexp.MustCompile(`(?i)\bno[-_]?(jira|issue|ticket)\b|^\W*no (jira|issue|ticket)\W|^(\[(minor|trivial)\]|(minor|trivial):)`)
	// Files that tell of changes and make none.
	changelogFile = regexp.MustCompile(`(?i)^(change_?log|changes|news|history|release[-_]?notes)(\.(md|txt|rst|adoc|html|xml))?$`)
)

// fold says why a commit needs no issue, or is "".
func (r Rules) fold(c *index.Commit) string {
	subject, author := cite.Subject(c.Message), c.Author+" <"+c.AuthorEmail+">"
	// Undoing a chore is one too.
	original, _ := cite.Unwrap(subject)
	var patterns []gitignore.Pattern
	for _, pattern := range r.Paths {
		patterns = append(patterns, gitignore.ParsePattern(pattern, nil))
	}
	ignored := gitignore.NewMatcher(patterns)
	switch {
	case matches(r.Subjects, subject), matches(r.Authors, author),
		changesOnly(c, func(name string) bool { return ignored.Match(strings.Split(name, "/"), false) }):
		return "ignored"
	case bot.MatchString(author):
		return "by a bot"
	case exempt.MatchString(original):
		return "marked as needing no issue"
	case chore.MatchString(original), isBookkeeping(c):
		return "release chore"
	}
	return ""
}

func isBookkeeping(c *index.Commit) bool {
	return changesOnly(c, func(name string) bool { return name == decisions.Name || changelogFile.MatchString(path.Base(name)) })
}

func matches(patterns []*regexp.Regexp, text string) bool {
	return slices.ContainsFunc(patterns, func(p *regexp.Regexp) bool { return p.MatchString(text) })
}

func changesOnly(c *index.Commit, wanted func(path string) bool) bool {
	return c.FileCount > 0 && c.FileCount == len(c.Files) && !slices.ContainsFunc(c.Files, func(f index.File) bool { return !wanted(f.Path) })
}

func (r Rules) ignoresIssue(issue *issues.Issue) bool {
	return slices.ContainsFunc(r.Labels, func(label string) bool {
		is := func(name string) bool { return strings.EqualFold(name, label) }
		return is(issue.Type) || slices.ContainsFunc(issue.Labels, is) || slices.ContainsFunc(issue.Components, is)
	})
}
