package cli

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/git-easylink/git-easylink/easylink"
	"github.com/git-easylink/git-easylink/internal/release"
	"github.com/git-easylink/git-easylink/internal/text/term"
)

func backportsCommand() *cli.Command {
	return &cli.Command{
		Name:         "backports",
		Usage:        "list the fixes that a branch still lacks",
		ArgsUsage:    "BRANCH",
		BashComplete: offering(revisions),
		Description: `Lists the fixed issues that the tracker wants in the branch's line of releases,
and that the branch lacks wholly or in part, with the commits to pick. A version
or filters choose the issues instead. Stored advisories are checked too, unless
the issues are chosen so. It changes nothing.

Examples:
   git easylink backports release-2.3
   git easylink backports release-2.3 --version 2.3.2
   git easylink backports release-2.3 --type Bug --priority Blocker --priority Critical`,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "from", Usage: "pick from `BRANCH`, and not from the default branch"},
			&cli.StringFlag{Name: "version", Usage: "take the issues of the fix version or milestone `NAME`"},
			repeatableFlag("type", "take the issues of the type `NAME`"),
			repeatableFlag("priority", "take the issues of the priority `NAME`"),
			repeatableFlag("label", "take the issues with the label `NAME`"),
			&cli.BoolFlag{Name: "advisories", Usage: "take only the stored advisories", DisableDefaultText: true},
			jsonFlag(),
		},
		Action: inRepository(backports),
	}
}

func backports(in *invocation) error {
	if in.flags.NArg() > 1 {
		return misuse(in.flags, "name one branch; the one to pick from goes after --from")
	}
	for _, name := range []string{"from", "version"} {
		if value := in.given(name); value != nil && strings.TrimSpace(*value) == "" {
			return misuse(in.flags, "--%s is empty", name)
		}
	}
	result, err := in.engine.Backports(in.ctx, easylink.BackportsRequest{
		Branch: in.flags.Args().First(), From: in.flags.String("from"), Version: in.flags.String("version"),
		Types: in.repeated("type"), Priorities: in.repeated("priority"), Labels: in.repeated("label"), Advisories: in.flags.Bool("advisories"),
	})
	if err != nil {
		return err
	}
	for _, warning := range result.Warnings {
		in.note("%s", warning)
	}
	return in.printReply(reply{result, func(style term.Style) []byte { return backportsText(result, style) }})
}

func backportsText(b *easylink.Backports, style term.Style) []byte {
	var out bytes.Buffer
	heading := func(fix release.MissingFix) {
		state := map[easylink.FixState]string{
			release.Partly: "there in part", release.Reverted: "reverted on the branch",
			release.Present: "there without a follow-up",
		}[fix.State]
		facts := term.Line(joinFilled([]string{fix.Type, fix.Priority, state}, ", "))
		if facts != "" {
			facts = "  (" + facts + ")"
		}
		title := term.Fit(term.Line(fix.Title), max(style.Width-len(fix.Issue)-len(facts)-2, 30))
		fmt.Fprintf(&out, "%s  %s%s\n", style.Paint(term.Cyan, string(fix.Issue)), style.Paint(term.Bold, title), facts)
	}
	count := "none"
	if len(b.Missing) > 0 {
		count = fmt.Sprint(len(b.Missing))
	}
	summary := fmt.Sprintf("Of the %s, %s lacks %s that %s has.", b.Selected, b.Branch, count, b.From)
	if b.Wanted == 0 {
		summary = fmt.Sprintf("Nothing was checked: there are no %s.", b.Selected)
	}
	fmt.Fprintln(&out, term.Line(summary))
	for _, fix := range b.Missing {
		out.WriteString("\n")
		heading(fix)
		for i, id := range fix.Commits {
			fmt.Fprintf(&out, "  %s  %s\n", style.Paint(term.Yellow, id[:10]), term.Fit(term.Line(fix.Subjects[i]), max(style.Width-14, 30)))
		}
		if fix.Reason != "" {
			fmt.Fprintf(&out, "  %s\n", style.Paint(term.Dim, fix.Reason))
		}
		fmt.Fprintf(&out, "  %s\n", fix.Command)
	}
	if len(b.Missing) > 1 {
		fmt.Fprintf(&out, "\nAll of them, in order:\n  %s\n", b.Command)
	}
	if len(b.Unknown) > 0 {
		fmt.Fprintf(&out, "\nNot checked, as no fix is on record; git easylink find has guesses:\n")
		for _, fix := range b.Unknown {
			heading(fix)
		}
	}
	return out.Bytes()
}
