package easylink

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/internal/release/audit"
	"github.com/git-easylink/git-easylink/internal/release/finding"
)

// AuditRules are a team's choices. The lists add to those in git config.
type AuditRules struct {
	FailOn        string   // the kinds that fail the audit, with commas between, or "all" or "none"; empty follows easylink.failOn
	Ignore        []string // regular expressions for the subjects of commits that need no issue
	IgnoreAuthors []string // likewise, matched against "Name <address>"
	IgnorePaths   []string // as in .gitignore; a commit that changes nothing else needs no issue
	IgnoreLabels  []string // an issue with such a label, type or component has no findings
}

func (c *call) auditRules(given AuditRules) (rules audit.Rules, err error) {
	// An empty value would match everything.
	all := func(key string, more []string) []string {
		values := slices.Concat(c.repo.ConfigAll("easylink."+key), more)
		return slices.DeleteFunc(values, func(value string) bool { return value == "" })
	}
	compile := func(flag, key string, more []string) (compiled []*regexp.Regexp, err error) {
		for _, pattern := range all(key, more) {
			if _, err := regexp.Compile(pattern); err != nil {
				return nil, fmt.Errorf("--%s or easylink.%s is no regular expression: %w", flag, key, err)
			}
			compiled = append(compiled, regexp.MustCompile("(?i)"+pattern))
		}
		return compiled, nil
	}
	rules.Paths, rules.Labels = all("ignorePath", given.IgnorePaths), all("ignoreLabel", given.IgnoreLabels)
	if rules.Subjects, err = compile("ignore", "ignore", given.Ignore); err != nil {
		return rules, err
	}
	if rules.Authors, err = compile("ignore-author", "ignoreAuthor", given.IgnoreAuthors); err != nil {
		return rules, err
	}
	failing := cmp.Or(given.FailOn, strings.Join(c.repo.ConfigAll("easylink.failOn"), ","))
	switch strings.ToLower(strings.TrimSpace(failing)) {
	case "", "all":
		rules.Failing = finding.Kinds
	case "none":
	default:
		if rules.Failing, err = finding.ParseKinds(failing); err != nil {
			err = fmt.Errorf("--fail-on or easylink.failOn: %w", err)
		}
	}
	return rules, err
}
