package cli

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/git-easylink/git-easylink/internal/record/links"
	"github.com/git-easylink/git-easylink/internal/release/audit"
	"github.com/git-easylink/git-easylink/internal/release/report"
	"github.com/git-easylink/git-easylink/internal/text/term"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/rank"
)

var auditFormats = []string{"text", "json", "markdown", "csv", "html"}

func auditCommand() *cli.Command {
	return &cli.Command{
		Name:      "audit",
		Usage:     "check a release against the tracker",
		ArgsUsage: "[OLD..NEW | TAG]",
		Description: `Reports where the tracker and the history disagree, and guesses the missing links.
Either a range or a version is enough where tags and versions correspond. With
neither, it audits from the latest release to HEAD. It exits with 1 if there are
findings, and with 2 if the audit cannot be trusted.

Examples:
   git easylink audit --version 2.4.0
   git easylink audit v2.3.0..v2.4.0 --review
   git easylink audit --format html > audit.html
   git easylink audit --unlinked --accept 0.98`,
		Flags: slices.Concat([]cli.Flag{
			&cli.StringFlag{Name: "version", Usage: "audit the fix version or milestone `NAME`"},
			&cli.BoolFlag{Name: "unlinked", Usage: "list every fixed issue that has no commit, whatever its version"},
			&cli.StringFlag{Name: "format", Value: "text", Usage: "print as `FORMAT`: " + strings.Join(auditFormats, ", ")},
			&cli.BoolFlag{Name: "json", Usage: "the same as --format json"},
			&cli.BoolFlag{Name: "all", Usage: "cut no list short; as text, also list what shipped"},
			&cli.BoolFlag{Name: "review", Usage: "settle the findings one by one, in the terminal"},
			&cli.StringFlag{Name: "accept", Usage: "record the guesses of `CONFIDENCE` or more, marked as automatic"},
			&cli.BoolFlag{Name: "no-guess", Usage: "report what is on record, and guess nothing"},
		}, ruleFlags(), []cli.Flag{modelFlag()}),
		Action: inRepository(runAudit),
	}
}

// auditRun is an audit that can be taken again after decisions.
type auditRun struct {
	*workspace
	scope  *audit.Scope
	rules  audit.Rules
	ranker *rank.Ranker // opened when a guess is first needed

	linkSet *links.Set
	result  *audit.Report
}

func runAudit(w *workspace) error {
	format, err := w.auditFormat()
	if err != nil {
		return err
	}
	least, err := w.settling()
	if err != nil {
		return err
	}
	run, err := w.startAudit()
	if err != nil {
		return err
	}
	if least > 0 {
		if err := run.accept(least); err != nil {
			return err
		}
	}
	if w.flags.Bool("review") {
		if err := run.review(); err != nil {
			return err
		}
	}
	if err := run.print(format); err != nil || !run.result.Fails() {
		return err
	}
	return errFindings
}

func (w *workspace) auditFormat() (string, error) {
	format := strings.ToLower(w.flags.String("format"))
	format = cmp.Or(map[string]string{"md": "markdown"}[format], format)
	switch {
	case !slices.Contains(auditFormats, format):
		return "", misuse(w.flags, "%q is not a format; choose from %s", format, strings.Join(auditFormats, ", "))
	case !w.flags.Bool("json"):
		return format, nil
	case w.flags.IsSet("format") && format != "json":
		return "", misuse(w.flags, "--json and --format %s do not go together", format)
	}
	return "json", nil
}

func (w *workspace) startAudit() (run *auditRun, err error) {
	revisions, version := w.flags.Args().First(), w.flags.String("version")
	switch {
	case w.flags.NArg() > 1:
		return nil, misuse(w.flags, "give one range, as OLD..NEW")
	case w.flags.IsSet("version") && strings.TrimSpace(version) == "":
		return nil, misuse(w.flags, "--version is empty")
	case w.flags.Bool("unlinked") && revisions+version != "":
		return nil, misuse(w.flags, "--unlinked covers every version, so it takes no range and no --version")
	}
	run = &auditRun{workspace: w, scope: audit.Unlinked()}
	if run.rules, err = w.auditRules(); err != nil {
		return nil, err
	}
	if run.linkSet, err = w.linkSet(); err != nil {
		return nil, err
	}
	if err := audit.Ready(run.linkSet.Store.Info()); err != nil {
		return nil, err
	}
	if !w.flags.Bool("unlinked") {
		if run.scope, err = audit.Resolve(w.ctx, w.repo, run.linkSet, revisions, version); err != nil {
			return nil, err
		}
	}
	if run.result, err = audit.Check(run.linkSet, run.scope, run.rules); err != nil {
		return nil, err
	}
	// The tracker may know a pull request or a commit that no message names.
	var doubted []*issues.Issue
	for _, f := range run.result.Findings {
		if f.SeeksCommit() {
			doubted = append(doubted, f.Issue)
		}
	}
	if err := w.fetchLinks(doubted); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(doubted, func(issue *issues.Issue) bool { return issue.LinksFetched }) {
		return run, run.again()
	}
	return run, run.guess()
}

// again audits anew, with what has been recorded since.
func (run *auditRun) again() (err error) {
	if run.linkSet, err = run.workspace.linkSet(); err != nil {
		return err
	}
	if run.result, err = audit.Check(run.linkSet, run.scope, run.rules); err != nil {
		return err
	}
	return run.guess()
}

func (run *auditRun) guess() (err error) {
	if run.flags.Bool("no-guess") || !run.result.WantsGuesses() {
		return nil
	}
	if run.ranker == nil {
		if run.ranker, err = run.workspace.ranker(rank.Fused); err != nil {
			return err
		}
	}
	return run.result.Guess(run.ctx, run.linkSet, run.ranker, run.stderr)
}

func (run *auditRun) print(format string) error {
	document, all := report.New(run.result, report.Sites{Issue: run.issueURL, Commit: run.commitURL}), run.flags.Bool("all")
	if format == "text" {
		return run.show(func(out io.Writer, style term.Style) error { return document.Text(out, style, all) })
	}
	// These formats go to a file, and whoever runs the command should still see what was assumed.
	for _, sentence := range slices.Concat(document.Assumed, document.Warnings) {
		run.note("%s", sentence)
	}
	document.Warnings = append(document.Warnings, run.badLines...)
	switch format {
	case "markdown":
		return document.Markdown(run.stdout, all)
	case "csv":
		return document.CSV(run.stdout)
	case "html":
		return document.HTML(run.stdout)
	}
	return printJSON(run.stdout, document)
}
