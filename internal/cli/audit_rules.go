package cli

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/git-easylink/git-easylink/internal/release/audit"
	"github.com/git-easylink/git-easylink/internal/release/finding"
)

func ruleFlags() []cli.Flag {
	repeatable := func(name, usage string) cli.Flag {
		return &cli.GenericFlag{Name: name, Usage: usage, Value: &patterns{}}
	}
	return []cli.Flag{
		&cli.StringFlag{Name: "fail-on", Usage: "exit with 1 only for these `KINDS`, or none (easylink.failOn)"},
		repeatable("ignore", "fold away commits whose subject matches `REGEXP` (easylink.ignore)"),
		repeatable("ignore-author", "fold away commits whose author matches `REGEXP` (easylink.ignoreAuthor)"),
		repeatable("ignore-path", "fold away commits that change only what `GLOB` matches (easylink.ignorePath)"),
		repeatable("ignore-label", "pass over issues with the label, type or component `NAME` (easylink.ignoreLabel)"),
	}
}

// patterns is a flag that may be repeated. cli.StringSlice would split a pattern at its commas.
type patterns []string

func (p *patterns) Set(value string) error { *p = append(*p, value); return nil }
func (p *patterns) String() string         { return strings.Join(*p, " ") }

func (w *workspace) auditRules() (rules audit.Rules, err error) {
	// An empty value would match everything.
	all := func(flag, key string) []string {
		values := slices.Concat(w.repo.ConfigAll("easylink."+key), *w.flags.Generic(flag).(*patterns))
		return slices.DeleteFunc(values, func(value string) bool { return value == "" })
	}
	compile := func(flag, key string) (compiled []*regexp.Regexp, err error) {
		for _, pattern := range all(flag, key) {
			if _, err := regexp.Compile(pattern); err != nil {
				return nil, fmt.Errorf("--%s or easylink.%s is no regular expression: %w", flag, key, err)
			}
			compiled = append(compiled, regexp.MustCompile("(?i)"+pattern))
		}
		return compiled, nil
	}
	rules.Paths, rules.Labels = all("ignore-path", "ignorePath"), all("ignore-label", "ignoreLabel")
	if rules.Subjects, err = compile("ignore", "ignore"); err != nil {
		return rules, err
	}
	if rules.Authors, err = compile("ignore-author", "ignoreAuthor"); err != nil {
		return rules, err
	}
	failing := strings.Join(w.repo.ConfigAll("easylink.failOn"), ",")
	if w.flags.IsSet("fail-on") {
		failing = w.flags.String("fail-on")
	}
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
