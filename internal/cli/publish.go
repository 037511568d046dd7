package cli

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/git-easylink/git-easylink/easylink"
	"github.com/git-easylink/git-easylink/internal/text/term"
	"github.com/git-easylink/git-easylink/issues"
)

func publishCommand() *cli.Command {
	return &cli.Command{
		Name:         "publish",
		Usage:        "write recorded links back to the tracker",
		ArgsUsage:    "[ISSUE...]",
		BashComplete: offering(storedIssues),
		Description: `The links in .easylinks become remote links in Jira, or one comment an issue on
a forge, and those that were taken back are withdrawn. It shows what it will do
and asks first. Run again, it writes nothing new.

Examples:
   git easylink publish --dry-run
   git easylink publish APP-812
   git easylink publish --yes`,
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "dry-run", Aliases: []string{"n"}, Usage: "show what would change, and write nothing"},
			&cli.BoolFlag{Name: "yes", Aliases: []string{"y"}, Usage: "do not ask"},
			&cli.BoolFlag{Name: "automatic", Aliases: []string{"auto"}, Usage: "publish the links of 'audit --accept' too"},
			&cli.BoolFlag{Name: "prune", Usage: "also withdraw published links that this clone has never had"},
			maxWaitFlag(),
		},
		Action: inRepository(runPublish),
	}
}

func runPublish(in *invocation) error {
	asked := false
	request := easylink.PublishRequest{
		Issues: in.flags.Args().Slice(), Automatic: in.flags.Bool("automatic"), Prune: in.flags.Bool("prune"),
		DryRun: in.flags.Bool("dry-run"), MaxWait: in.flags.Duration("max-wait"),
		Confirm: func(p *easylink.Publication) (bool, error) {
			asked = true
			in.listChanges(p.Changes)
			return in.confirm("Change " + extent(p) + "?")
		},
	}
	p, err := in.engine.Publish(in.ctx, request)
	if !asked {
		in.listChanges(p.Changes)
	}
	switch {
	case p.Applied:
		fmt.Fprintf(in.stdout, "Published %s and withdrew %d.\n", term.Count(p.Added, "link"), p.Withdrawn)
	case len(p.Changes) > 0 && request.DryRun:
		fmt.Fprintf(in.stdout, "This would change %s. Nothing was written.\n", extent(p))
	case len(p.Changes) > 0 || err != nil:
	case p.Issues == 0:
		fmt.Fprintf(in.stdout, "Nothing to publish: %s has no links. Record some with 'git easylink link' or 'git easylink audit --review'.\n", easylink.DecisionsFile)
	default:
		fmt.Fprintln(in.stdout, "Nothing to publish: the tracker is up to date.")
	}
	return err
}

func extent(p *easylink.Publication) string {
	return term.Count(len(p.Changes), "issue") + " on " + strings.Join(p.Trackers, " and ")
}

func (in *invocation) listChanges(changes []easylink.TrackerChange) {
	style := in.style()
	line := func(key issues.Key, verb, id, subject string) {
		text := fmt.Sprintf("%s  %-8s  %s  ", style.Paint(term.Cyan, string(key)), verb, style.Paint(term.Yellow, fmt.Sprintf("%.10s", term.Line(id))))
		fmt.Fprintln(in.stdout, strings.TrimSpace(text+term.Fit(term.Line(subject), max(style.Width-len(key)-24, 20))))
	}
	for _, c := range changes {
		for _, commit := range c.Add {
			line(c.Issue, "add", commit.Commit, commit.Subject)
		}
		for _, commit := range c.Withdraw {
			line(c.Issue, "withdraw", commit.Commit, commit.Subject)
		}
		if len(c.Add)+len(c.Withdraw) == 0 {
			line(c.Issue, "tidy", "", "(a comment was published twice)")
		}
	}
}

func (in *invocation) confirm(question string) (bool, error) {
	if in.flags.Bool("yes") {
		return true, nil
	}
	yes, answered := in.askYesOrNo(question)
	if !answered {
		return false, errors.New("no answer came, so nothing was written; to publish without the question, give --yes")
	} else if !yes {
		in.note("Nothing was written.")
	}
	return yes, nil
}

func (in *invocation) askYesOrNo(question string) (yes, answered bool) {
	fmt.Fprint(in.stderr, question, " [y/N] ")
	// A read cannot be interrupted, so the command leaves it behind.
	answers := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(io.LimitReader(in.stdin, 100)).ReadString('\n')
		answers <- line
	}()
	var answer string
	select {
	case <-in.ctx.Done():
	case answer = <-answers:
	}
	if answer == "" || !term.IsTerminal(in.stdin) {
		fmt.Fprintln(in.stderr)
	}
	word := strings.ToLower(strings.TrimSpace(answer))
	return word == "y" || word == "yes", answer != ""
}
