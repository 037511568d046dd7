package easylink

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/internal/record/finding"
	"github.com/git-easylink/git-easylink/internal/release/audit"
)

// AuditRules are a team's choices. The lists add to those in git config, and either overrides the TeamFile.
type AuditRules struct {
	FailOn        string   // what fails the audit, with commas between: kinds, "unchecked", "all" of these or "none"; empty follows easylink.failOn
	Ignore        []string // regular expressions for the subjects of commits that need no issue
	IgnoreAuthors []string // likewise, matched against "Name <address>"
	IgnorePaths   []string // as in .gitignore; a commit that changes nothing else has no findings
	IgnoreLabels  []string // an issue with such a label, type or component has no findings
}

// unalike has subjects and authors with nothing in common, so that a rule which matches them all matches anything.
var unalike = map[string][]string{"ignore": {"x", "9", "Tidy up"}, "ignoreAuthor": {"A <b@c>", "Xy Z <9@w.org>"}}

// ignoring reads the rules for what needs no issue.
func (s *settings) ignoring(given AuditRules) (rules audit.Rules, err error) {
	compile := func(flag, key string, more []string) (compiled []*regexp.Regexp, err error) {
		for _, pattern := range s.adding(key, more...) {
			if _, err := regexp.Compile(pattern); err != nil {
				return nil, fmt.Errorf("%s is no regular expression: %w", s.source(flag, key), err)
			}
			rule := regexp.MustCompile("(?i)" + pattern)
			if !slices.ContainsFunc(unalike[key], func(text string) bool { return !rule.MatchString(text) }) {
				return nil, fmt.Errorf("%s is %q, which matches every commit; in git's config files, put a value that has # or ; in double quotes", s.source(flag, key), pattern)
			}
			compiled = append(compiled, rule)
		}
		return compiled, nil
	}
	paths := s.adding("ignorePath", given.IgnorePaths...)
	if rules.Paths = audit.ParsePaths(paths); len(paths) > 0 && slices.Contains([]string{"*", "**", "/*", "/**", "**/*"}, paths[len(paths)-1]) {
		return rules, fmt.Errorf("%s is %q, which matches every file; name the files that need no issue", s.source("ignore-path", "ignorePath"), paths[len(paths)-1])
	}
	if rules.Subjects, err = compile("ignore", "ignore", given.Ignore); err != nil {
		return rules, err
	}
	rules.Authors, err = compile("ignore-author", "ignoreAuthor", given.IgnoreAuthors)
	return rules, err
}

func (s *settings) auditRules(given AuditRules) (audit.Rules, error) {
	rules, err := s.ignoring(given)
	if err != nil {
		return rules, err
	}
	rules.Labels = s.adding("ignoreLabel", given.IgnoreLabels...)
	var asked []string
	if given.FailOn != "" {
		asked = []string{given.FailOn}
	}
	names := strings.Fields(strings.ReplaceAll(strings.ToLower(strings.Join(s.replacing("failOn", asked...), " ")), ",", " "))
	all := len(names) == 0 || slices.Contains(names, "all")
	rules.FailUnchecked = all || slices.Contains(names, "unchecked")
	names = slices.DeleteFunc(names, func(name string) bool { return name == "all" || name == "unchecked" || name == "none" })
	if rules.Failing, err = finding.ParseKinds(strings.Join(names, ",")); err != nil {
		return rules, fmt.Errorf("%s: %w; it also takes all, unchecked and none", s.source("fail-on", "failOn"), err)
	}
	if all {
		rules.Failing = finding.Kinds
	}
	return rules, nil
}

// resolveRelease works out what the request covers.
func (run *auditRun) resolveRelease(forNotes bool) (err error) {
	s, request := run.settings, run.request
	asked := audit.Request{
		Revisions: request.Range, Version: request.Version, VersionMayBeTag: forNotes,
		Paths: s.replacing("path", request.Paths...), Components: s.replacing("component", request.Components...),
	}
	// A setting cannot know the folder in which the command will run.
	asked.PathsFromTop = len(request.Paths) == 0
	if request.Unlinked {
		run.scope, err = audit.Unlinked(run.ctx, run.repo, run.linkSet, asked)
	} else if asked.ReleaseTags, err = s.releaseTags(); err == nil && request.Open {
		const moreLikelyThanNot = 0.5
		run.scope, err = audit.Open(run.ctx, run.repo, run.linkSet, asked, cmp.Or(request.MinConfidence, moreLikelyThanNot))
	} else if err == nil {
		run.warnIfNoTagMatches(run.linkSet.History, s, asked.ReleaseTags)
		run.scope, err = audit.Resolve(run.ctx, run.repo, run.linkSet, asked)
	}
	if err == nil {
		run.scope.Assumed, run.scope.Warnings = append(run.scope.Assumed, s.assumed()...), append(run.scope.Warnings, s.warnings...)
	} else if len(s.used) > 0 && run.ctx.Err() == nil {
		err = fmt.Errorf("%w (%s)", err, strings.TrimSuffix(s.assumed()[0], "."))
	}
	return KindNotFound.mark(err)
}
