package cli

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/git-easylink/git-easylink/easylink"
	"github.com/git-easylink/git-easylink/internal/release"
	"github.com/git-easylink/git-easylink/internal/text/term"
)

func jsonFlag() cli.Flag {
	return &cli.BoolFlag{Name: "json", Usage: "print JSON", DisableDefaultText: true}
}

func containsCommand() *cli.Command {
	return &cli.Command{
		Name:         "contains",
		Usage:        "tell whether a version has some fixes",
		ArgsUsage:    "REVISION ISSUE|PULL|COMMIT|ADVISORY... | --advisories",
		BashComplete: offering(revisions, storedIssues),
		Description: `Answers yes, partly, no, reverted or unknown for each fix, from the record and the
files, and never from a guess. REVISION is a tag, a branch, a commit or a version.
It exits with 0 if the revision has the whole of every fix, and otherwise with 1.

Examples:
   git easylink contains v2.3.1 APP-812
   git easylink contains release-2.3 '#3890' 3f9c2ab --json`,
		Flags:  []cli.Flag{&cli.BoolFlag{Name: "advisories", Usage: "check every stored advisory", DisableDefaultText: true}, jsonFlag()},
		Action: inRepository(contains),
	}
}

func contains(in *invocation) error {
	request := easylink.ContainsRequest{Revision: in.flags.Args().First(), Issues: in.flags.Args().Tail(), Advisories: in.flags.Bool("advisories")}
	result, err := in.engine.Contains(in.ctx, request)
	if err != nil {
		return err
	}
	text := func(style term.Style) []byte {
		if request.Advisories && len(request.Issues) == 0 {
			return append(containmentText(result, style), advisoriesSummary(result)...)
		}
		return containmentText(result, style)
	}
	if err := in.printReply(reply{result, text}); err != nil || result.All {
		return err
	}
	return errFindings
}

func containmentText(result *easylink.Containment, style term.Style) []byte {
	var out bytes.Buffer
	keyWidth, stateWidth := 0, 0
	for _, fix := range result.Issues {
		keyWidth, stateWidth = max(keyWidth, len(nameOf(fix))), max(stateWidth, len(fix.State))
	}
	for _, fix := range result.Issues {
		ink := term.Red
		if fix.State == release.Present {
			ink = term.Green
		}
		title := term.Fit(term.Line(fix.Title), max(style.Width-keyWidth-stateWidth-4, 30))
		line := style.Paint(term.Cyan, fmt.Sprintf("%-*s", keyWidth, nameOf(fix))) + "  " + style.Paint(ink, fmt.Sprintf("%-*s", stateWidth, fix.State)) + "  " + title
		fmt.Fprintf(&out, "%s\n%*s%s\n", strings.TrimRight(line, " "), keyWidth+2, "", term.Line(joinFilled(containmentFacts(fix), " · ")))
	}
	return out.Bytes()
}

func nameOf(fix release.ContainedFix) string {
	return cmp.Or(string(fix.Issue), fmt.Sprintf("%.10s", fix.Commit))
}

func containmentFacts(fix release.ContainedFix) []string {
	switch {
	case len(fix.Siblings) > 0:
		return []string{"no fix is on record here; " + strings.Join(fix.Siblings, ", ") + " has one"}
	case fix.State == release.Unknown && fix.Reason != "":
		return []string{fix.Reason, guessedFact(fix), releasedIn("released in", fix.Releases, fix.AllFrom)}
	case fix.Guess != nil:
		return []string{"no fix is on record", guessedFact(fix)}
	case fix.State == release.Unknown:
		return []string{"no fix is on record; for guesses, run git easylink find " + strings.TrimPrefix(string(fix.Issue), "#")}
	}
	has := "has"
	if fix.State == release.Reverted {
		has = "had"
	}
	facts := []string{
		listed(has, short(fix.Commits)), listed("lacks", short(fix.Missing)), listed("taken back by", short(fix.Reverts)),
		listed("left out by the merge", short(fix.DroppedBy)), listed("later work:", short(fix.Later)), fix.Reason,
		releasedIn("released in", fix.Releases, fix.AllFrom),
	}
	if fix.Origin != "" {
		facts = append(facts, fmt.Sprintf("may never have had the fault: the lines that the fix changes came with %.10s, which it lacks too", fix.Origin))
	}
	if fix.Automatic {
		facts = append(facts, "by a link that was accepted automatically")
	}
	return facts
}

func short(ids []string) (shortened []string) {
	for _, id := range ids {
		shortened = append(shortened, id[:10])
	}
	return shortened
}

// listed puts words before a list, or is empty if that is.
func listed(lead string, items []string) string {
	const most = 8
	switch {
	case len(items) == 0:
		return ""
	case len(items) > most:
		return fmt.Sprintf("%s %s and %d more, to %s", lead, strings.Join(items[:most-2], ", "), len(items)-most+2, items[len(items)-1])
	}
	return lead + " " + strings.Join(items, ", ")
}
