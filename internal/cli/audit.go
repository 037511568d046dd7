package cli

import (
	"cmp"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/git-easylink/git-easylink/easylink"
	"github.com/git-easylink/git-easylink/internal/cli/review"
	"github.com/git-easylink/git-easylink/internal/release/report"
	"github.com/git-easylink/git-easylink/internal/text/term"
)

var auditFormats = []string{"text", "json", "markdown", "csv", "html"}

func auditCommand() *cli.Command {
	return &cli.Command{
		Name:         "audit",
		Usage:        "check a release against the tracker",
		ArgsUsage:    "[OLD..NEW | TAG]",
		BashComplete: offering(revisions),
		Description: `Reports where the tracker and the history disagree, and guesses the missing links.
Either a range or a version is enough where tags and versions correspond. With
neither, it audits from the latest release to HEAD. It syncs first. It exits with 1
if there are findings or something is unchecked, and with 2 if there can be no audit.

Examples:
   git easylink audit --version 2.4.0
   git easylink audit v2.3.0..v2.4.0 --review
   git easylink audit --format html > audit.html
   git easylink audit --unlinked --accept 0.98
   git easylink audit --open --review`,
		Flags: slices.Concat([]cli.Flag{
			&cli.StringFlag{Name: "version", Usage: "audit the fix version or milestone `NAME`"},
			&cli.BoolFlag{Name: "unlinked", Usage: "list every fixed issue that has no commit, whatever its version"},
			&cli.BoolFlag{Name: "open", Usage: "list the open issues that look fixed"},
			&cli.StringFlag{Name: "min-confidence", Usage: "with --open, list the guesses of `CONFIDENCE` or more", DefaultText: "0.5"},
			formatFlag(auditFormats),
			&cli.BoolFlag{Name: "json", Usage: "the same as --format json"},
			&cli.BoolFlag{Name: "all", Usage: "cut no list short; as text, also list what shipped and the commits that need no issue"},
			&cli.BoolFlag{Name: "review", Usage: "settle the findings one by one, in the terminal"},
			&cli.StringFlag{Name: "accept", Usage: "record the guesses of `CONFIDENCE` or more, marked as automatic"},
			&cli.BoolFlag{Name: "no-sync", Usage: "accept the stored issues as they are"},
			&cli.BoolFlag{Name: "no-guess", Usage: "report what is on record, and guess nothing"},
		}, partFlags(), ruleFlags(), llmFlags("have an LLM judge the guesses of each finding"), []cli.Flag{modelFlag()}),
		Action: inRepository(orDryRun(runAudit)),
	}
}

func partFlags() []cli.Flag {
	return []cli.Flag{
		repeatableFlag("path", "cover only the commits that change `PATH` (easylink.path)"),
		repeatableFlag("component", "cover only the issues with the component or label `NAME` (easylink.component)"),
	}
}

func ruleFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "fail-on", Usage: "exit with 1 only for these `KINDS`, unchecked, all or none (easylink.failOn)"},
		repeatableFlag("ignore", "expect no issue for commits whose subject matches `REGEXP` (easylink.ignore)"),
		repeatableFlag("ignore-author", "expect no issue for commits whose author matches `REGEXP` (easylink.ignoreAuthor)"),
		repeatableFlag("ignore-path", "expect no issue for commits that change only what `GLOB` matches (easylink.ignorePath)"),
		repeatableFlag("ignore-label", "pass over issues with the label, type or component `NAME` (easylink.ignoreLabel)"),
	}
}

func runAudit(in *invocation) error {
	format, err := in.chosenFormat(auditFormats)
	if err != nil {
		return err
	}
	request, err := in.auditRequest()
	if err != nil {
		return err
	}
	if request.Judging, err = in.judging(); err != nil {
		return err
	}
	if request.Open || request.Unlinked {
		collectOften()
	}
	document, err := in.engine.Audit(in.ctx, request)
	if err != nil {
		return err
	}
	if err := in.printAudit(document, format); err != nil || !document.Fails {
		return err
	}
	return errFindings
}

// formatFlag offers some formats, of which the first is the default.
func formatFlag(formats []string) cli.Flag {
	return withChoices(&cli.StringFlag{Name: "format", Value: formats[0], Usage: "print as `FORMAT`: " + strings.Join(formats, ", ")}, formats...)
}

// checkRelease checks how the line names a release.
func (in *invocation) checkRelease() error {
	switch {
	case in.flags.NArg() > 1:
		return misuse(in.flags, "give one range, as OLD..NEW; a path goes after --path")
	case in.flags.IsSet("version") && strings.TrimSpace(in.flags.String("version")) == "":
		return misuse(in.flags, "--version is empty")
	}
	return nil
}

func (in *invocation) chosenFormat(formats []string) (string, error) {
	format := strings.ToLower(in.flags.String("format"))
	format = cmp.Or(map[string]string{"md": "markdown"}[format], format)
	switch {
	case !slices.Contains(formats, format):
		return "", misuse(in.flags, "%q is not a format; choose from %s", format, strings.Join(formats, ", "))
	case !in.flags.Bool("json"):
		return format, nil
	case in.flags.IsSet("format") && format != "json":
		return "", misuse(in.flags, "--json and --format %s do not go together", format)
	}
	return "json", nil
}

func (in *invocation) auditRequest() (easylink.AuditRequest, error) {
	flags := in.flags
	request := easylink.AuditRequest{
		Range: flags.Args().First(), Version: flags.String("version"), Unlinked: flags.Bool("unlinked"), NoGuess: flags.Bool("no-guess"),
		Open: flags.Bool("open"), GuessAhead: true, NoSync: flags.Bool("no-sync"), Paths: in.repeated("path"), Components: in.repeated("component"),
		Rules: easylink.AuditRules{
			Ignore: in.repeated("ignore"), IgnoreAuthors: in.repeated("ignore-author"),
			IgnorePaths: in.repeated("ignore-path"), IgnoreLabels: in.repeated("ignore-label"),
		},
	}
	if kinds := in.given("fail-on"); kinds != nil {
		request.Rules.FailOn = cmp.Or(*kinds, "all")
	}
	if confidence := in.given("accept"); confidence != nil {
		request.Accept = parseConfidence(*confidence)
	}
	if confidence := in.given("min-confidence"); confidence != nil {
		request.MinConfidence = parseConfidence(*confidence)
	}
	if err := in.checkRelease(); err != nil || !flags.Bool("review") {
		return request, err
	}
	request.Review = review.At(in.ctx, in.stdin, in.stdout, in.style())
	return request, review.Possible(in.stdin, in.stdout)
}

// parseConfidence reads 0.98, 0,98 or 98%. What is no confidence comes out negative.
func parseConfidence(text string) float64 {
	number, isPercent := strings.CutSuffix(strings.TrimSpace(text), "%")
	confidence, _ := strconv.ParseFloat(strings.Replace(number, ",", ".", 1), 64)
	if isPercent {
		confidence /= 100
	}
	return cmp.Or(confidence, -1)
}

func (in *invocation) printAudit(result *easylink.AuditReport, format string) error {
	document, all := report.Audit{Report: result}, in.flags.Bool("all")
	if format == "text" {
		return in.show(func(out io.Writer, style term.Style) error { return document.Text(out, style, all) })
	}
	// These formats go to a file, and whoever runs the command should still see what was assumed.
	for _, sentence := range slices.Concat(document.Assumed, document.Warnings) {
		in.note("%s", sentence)
	}
	document.Warnings = append(document.Warnings, document.BadLines...)
	switch format {
	case "markdown":
		return document.Markdown(in.stdout, all)
	case "csv":
		return document.CSV(in.stdout)
	case "html":
		return document.HTML(in.stdout)
	}
	return printJSON(in.stdout, result)
}
