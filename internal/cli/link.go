package cli

import (
	"cmp"
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/git-easylink/git-easylink/easylink"
	"github.com/git-easylink/git-easylink/internal/record/finding"
	"github.com/git-easylink/git-easylink/internal/text/term"
)

func linkCommand() *cli.Command {
	return &cli.Command{
		Name:         "link",
		Usage:        "record that commits fixed an issue",
		ArgsUsage:    "ISSUE COMMIT...",
		BashComplete: offering(storedIssues, revisions),
		Description: `Adds a line such as "link APP-812 3f9c2ab0de12" to .easylinks, which you commit
like any other file and may edit by hand. The link also holds for the commit's
cherry-picks and rebased copies. A merge stands for the commits that it brought in.

Examples:
   git easylink link APP-812 3f9c2ab
   git easylink link 12 HEAD~1 HEAD`,
		Flags:  decisionFlags(),
		Action: inRepository(link),
	}
}

func rejectCommand() *cli.Command {
	return &cli.Command{
		Name:         "reject",
		Usage:        "record that commits did not fix an issue",
		ArgsUsage:    "ISSUE COMMIT...",
		BashComplete: offering(storedIssues, revisions),
		Description: `The pair is never guessed again. A rejection also overrules a commit message or
a tracker that ties the two, as when a key was mistyped.

Example:
   git easylink reject APP-812 91be0d4`,
		Flags:  decisionFlags(),
		Action: inRepository(reject),
	}
}

func waiveCommand() *cli.Command {
	return &cli.Command{
		Name:         "waive",
		Usage:        "keep an issue or a commit out of audit findings",
		ArgsUsage:    "(ISSUE | COMMIT)...",
		BashComplete: offering(issuesAndRevisions),
		Description: `For an issue that needed no commit, a commit that needed no issue, or any other
finding that is as it should be. Without --kind, it covers the kinds that are
found now, so a fix that is reverted later is still reported.

Examples:
   git easylink waive APP-790 -m "fixed in the wiki"
   git easylink waive APP-801 --kind wrong-version
   git easylink waive 91be0d4`,
		Flags:  append(decisionFlags(), &cli.StringFlag{Name: "kind", Usage: "waive only these `KINDS` of finding, with commas between"}),
		Action: inRepository(waive),
	}
}

func unlinkCommand() *cli.Command {
	return &cli.Command{
		Name:         "unlink",
		Usage:        "take back a link, a rejection or a waiver",
		ArgsUsage:    "ISSUE [COMMIT...] | COMMIT...",
		BashComplete: offering(issuesAndRevisions, revisions),
		Description: `Takes back what .easylinks has decided on the pairs. With an issue or commits
alone, it takes back every decision on them.

Examples:
   git easylink unlink APP-812 3f9c2ab
   git easylink unlink APP-790`,
		Action: inRepository(unlink),
	}
}

func decisionFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "message", Aliases: []string{"m", "reason"}, Usage: "keep `TEXT` on the line as the reason"},
		&cli.BoolFlag{Name: "force", Usage: "accept an issue that is not stored", DisableDefaultText: true},
	}
}

func link(in *invocation) error {
	made, err := in.engine.Link(in.ctx, in.linkRequest())
	in.announce("Linked", made...)
	return err
}

func reject(in *invocation) error {
	made, err := in.engine.Reject(in.ctx, in.linkRequest())
	in.announce("Rejected", made...)
	return err
}

func waive(in *invocation) error {
	made, err := in.engine.Waive(in.ctx, easylink.WaiveRequest{
		Names: in.flags.Args().Slice(), Kinds: []easylink.FindingKind{easylink.FindingKind(in.flags.String("kind"))},
		Reason: in.reason(), Force: in.flags.Bool("force"),
	})
	in.announce("Waived", made...)
	return err
}

func unlink(in *invocation) error {
	removed, err := in.engine.Unlink(in.ctx, easylink.UnlinkRequest{Names: in.flags.Args().Slice()})
	for _, d := range removed {
		in.announce("Removed "+string(d.Verb), d)
	}
	return err
}

func (in *invocation) linkRequest() easylink.LinkRequest {
	args := in.flags.Args()
	return easylink.LinkRequest{Issue: args.First(), Commits: args.Tail(), Reason: in.reason(), Force: in.flags.Bool("force")}
}

// reason is blank for an empty message, which drops the reason that a line has.
func (in *invocation) reason() string {
	if message := in.given("message"); message != nil {
		return cmp.Or(*message, " ")
	}
	return ""
}

// announce prints what was done to decisions, as in "Linked APP-12 3f9c2ab0de  Refresh the token".
func (in *invocation) announce(done string, list ...easylink.Decision) {
	for _, d := range list {
		style := in.style()
		subject := joinFilled([]string{style.Paint(term.Cyan, string(d.Issue)), style.Paint(term.Yellow, fmt.Sprintf("%.10s", d.Commit))}, " ")
		if len(d.Kinds) > 0 {
			subject += " (" + finding.Join(d.Kinds, ", ") + ")"
		}
		fmt.Fprintln(in.stdout, joinFilled([]string{done + " " + subject, term.Fit(term.Line(d.Note), style.Width)}, "  "))
	}
}
