package release

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/record/decisions"
	"github.com/git-easylink/git-easylink/internal/text/cite"
	"github.com/git-easylink/git-easylink/internal/text/paths"
	"github.com/git-easylink/git-easylink/issues"
)

var (
	// IsWeighty reports what users feel, whatever else the subject says.
	IsWeighty = Pattern(`\b(cve-\d|vulnerab|exploit|security (fix|hole|issue)|breaking[ -]change\b|deprecates?\b|upgrad|bump|dependenc|deps\b)`, `^\w+(\([^)]*\))?!:`)
	// IsFeature reports a Conventional Commit that adds one.
	IsFeature    = Pattern(`^feat\w*(\([^)]*\))?:`)
	isAboutTests = Pattern(`\btest`, `(?-i:[a-z\d]Test)`, `\b[dj]test`, `\bjunit`, `\bflak`)
	// Files that tell of changes and make none.
	isChangelog      = Pattern(`^(change_?log|changes|news|history|release[-_]?notes)(\.(md|txt|rst|adoc|html|xml))?$`)
	markupExtensions = strings.Fields(".md .markdown .rst .adoc .asciidoc .apt .textile")
	legalNames       = strings.Fields("readme license licence notice authors contributors contributing copying codeowners owners maintainers")
)

// Pattern is compiled when it is first used, since most commands use none of these.
func Pattern(choices ...string) func(string) bool {
	compiled := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)` + strings.Join(choices, "|")) })
	return func(text string) bool { return compiled().MatchString(text) }
}

// KindOf is paths.KindOf, but takes for source whatever may be: to fold a true change costs more than to show a chore.
func KindOf(file string) paths.Kind {
	kind, name := paths.KindOf(file), strings.ToLower(path.Base(file))
	if kind == paths.Generated {
		kind = paths.KindOf(path.Dir(file) + "/file")
	}
	top, _, _ := strings.Cut(strings.TrimPrefix(file, "src/"), "/")
	switch extension := path.Ext(name); {
	case slices.Contains(markupExtensions, extension):
		return paths.Docs
	case kind == paths.Test || kind == paths.Build:
		return kind
	case kind == paths.Changelog, paths.KindOf(top+"/file") == paths.Docs,
		slices.Contains(legalNames, strings.TrimSuffix(name, ".txt")), top == "examples" || top == "samples":
		return paths.Docs
	case top == "gradle":
		return paths.Build
	}
	return paths.Source
}

// IsBookkeeping reports a commit that changes only a change log or our own files.
func IsBookkeeping(c *index.Commit) bool {
	return ChangesOnly(c, func(name string) bool {
		return name == decisions.Name || name == ".easylinkconfig" || isChangelog(path.Base(name))
	})
}

// ChangesOnlyTests also takes a test that comes with a line in a build file, if the message says that it adds a test.
func ChangesOnlyTests(c *index.Commit) bool {
	tests := 0
	return ChangesOnly(c, func(file string) bool {
		kind := KindOf(file)
		if kind == paths.Test {
			tests++
		}
		return kind == paths.Test || kind == paths.Build && isAboutTests(cite.Headline(c.Message)) && !IsWeighty(cite.Headline(c.Message))
	}) && tests > 0 && !IsFeature(c.Message)
}

// WantsTests reports an issue that tests alone can fix, as a flaky one.
func WantsTests(issue *issues.Issue) bool {
	return isAboutTests(issue.Title) || isAboutTests(issue.Type) || slices.ContainsFunc(issue.Labels, isAboutTests) ||
		slices.ContainsFunc(issue.Components, isAboutTests)
}

// ChangesOnly reports a commit that changes some files, each of which passes a test.
func ChangesOnly(c *index.Commit, wanted func(path string) bool) bool {
	return c.FileCount > 0 && c.FileCount == len(c.Files) && !slices.ContainsFunc(c.Files, func(f index.File) bool { return !wanted(f.Path) })
}

// IsAside reports a commit that changes only tests and documentation, for an issue, or nil, that is not about tests.
func IsAside(c *index.Commit, issue *issues.Issue) bool {
	isForTests := issue != nil && WantsTests(issue)
	return ChangesOnlyTests(c) && !isForTests || ChangesOnly(c, func(file string) bool {
		return KindOf(file) == paths.Docs || KindOf(file) == paths.Test && !isForTests && !IsFeature(c.Message)
	})
}

// ChangesSource reports a commit that changes a file which may be a part of the product.
func ChangesSource(c *index.Commit) bool {
	return slices.ContainsFunc(c.Files, func(f index.File) bool { return KindOf(f.Path) == paths.Source })
}
