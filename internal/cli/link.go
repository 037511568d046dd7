package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/record/decisions"
	"github.com/git-easylink/git-easylink/internal/record/links"
	"github.com/git-easylink/git-easylink/internal/release/finding"
	"github.com/git-easylink/git-easylink/issues"
)

func linkCommand() *cli.Command {
	return &cli.Command{
		Name:      "link",
		Usage:     "record that commits fixed an issue",
		ArgsUsage: "ISSUE COMMIT...",
		Description: `Adds a line such as "link APP-812 3f9c2ab0de12" to .easylinks, which you commit
like any other file and may edit by hand. The link also holds for the commit's
cherry-picks and rebased copies. A merge stands for the commits that it brought in.

Examples:
   git easylink link APP-812 3f9c2ab
   git easylink link 12 HEAD~1 HEAD`,
		Flags:  decisionFlags(),
		Action: inRepository(func(w *workspace) error { return decidePairs(w, decisions.Link, "Linked") }),
	}
}

func rejectCommand() *cli.Command {
	return &cli.Command{
		Name:      "reject",
		Usage:     "record that commits did not fix an issue",
		ArgsUsage: "ISSUE COMMIT...",
		Description: `The pair is never guessed again. A rejection also overrules a commit message or
a tracker that ties the two, as when a key was mistyped.

Example:
   git easylink reject APP-812 91be0d4`,
		Flags:  decisionFlags(),
		Action: inRepository(func(w *workspace) error { return decidePairs(w, decisions.Reject, "Rejected") }),
	}
}

func waiveCommand() *cli.Command {
	return &cli.Command{
		Name:      "waive",
		Usage:     "keep an issue or a commit out of audit findings",
		ArgsUsage: "(ISSUE | COMMIT)...",
		Description: `For an issue that needed no commit, a commit that needed no issue, or any other
finding that is as it should be. Without --kind, every kind is waived.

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
		Name:      "unlink",
		Usage:     "take back a link, a rejection or a waiver",
		ArgsUsage: "ISSUE [COMMIT...] | COMMIT...",
		Description: `Removes from .easylinks what was decided on the pairs. With an issue or commits
alone, it removes every decision on them.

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

func decidePairs(w *workspace, verb decisions.Verb, done string) error {
	if w.flags.NArg() < 2 {
		return misuse(w.flags, "name an issue and then its commits (a shell takes #12 for a comment, so write 12)")
	}
	linkSet, err := w.linkSet()
	if err != nil {
		return err
	}
	issue, err := w.decidedIssue(linkSet, w.flags.Args().First())
	if err != nil {
		return err
	}
	commits, err := w.decidedCommits(linkSet, w.flags.Args().Tail()...)
	if err != nil {
		return err
	}
	var list []decisions.Decision
	for _, p := range commits {
		list = append(list, linkSet.Decide(verb, issue.Key, p))
	}
	return w.decide(linkSet, done, list)
}

func waive(w *workspace) error {
	if !w.flags.Args().Present() {
		return misuse(w.flags, "name the issues or commits to waive")
	}
	kinds, err := finding.ParseKinds(w.flags.String("kind"))
	if err != nil {
		return err
	}
	linkSet, err := w.linkSet()
	if err != nil {
		return err
	}
	var list []decisions.Decision
	for _, name := range w.flags.Args().Slice() {
		if w.namesIssue(linkSet.Syntax, name) {
			issue, err := w.decidedIssue(linkSet, name)
			if err != nil {
				return err
			}
			list = append(list, decisions.Decision{Verb: decisions.Waive, Issue: issue.Key, Note: issue.Title})
			continue
		}
		commits, err := w.decidedCommits(linkSet, name)
		if err != nil {
			return err
		}
		for _, p := range commits {
			list = append(list, linkSet.Decide(decisions.Waive, "", p))
		}
	}
	for i := range list {
		list[i].Kinds = kinds
	}
	return w.decide(linkSet, "Waived", list)
}

// decide records what the command line asked for, and says so.
func (w *workspace) decide(linkSet *links.Set, done string, list []decisions.Decision) error {
	for i := range list {
		list[i].Note = cmp.Or(w.flags.String("message"), list[i].Note)
		// Deciding again leaves the line alone, with the reason that someone gave.
		if standing, ok := linkSet.Standing(list[i]); ok && !w.flags.IsSet("message") {
			list[i] = standing
		}
	}
	if _, err := linkSet.Save(w.ctx, w.repo, list...); err != nil {
		return err
	}
	for _, d := range list {
		w.announce(done, d)
	}
	if len(linkSet.Decisions) == 0 {
		w.note("Decisions are kept in %s; commit it to share them.", decisions.Name)
	}
	return nil
}

func unlink(w *workspace) error {
	names := w.flags.Args().Slice()
	if len(names) == 0 {
		return misuse(w.flags, "name an issue, commits, or both")
	}
	linkSet, err := w.linkSet()
	if err != nil {
		return err
	}
	var key issues.Key
	if w.namesIssue(linkSet.Syntax, names[0]) {
		key, _ = linkSet.Syntax.Parse(names[0])
		names = names[1:]
	}
	var changes []index.Pos
	for _, name := range names {
		commits, err := w.decidedCommits(linkSet, name)
		// A line may outlive its commit, and then only its own spelling names it.
		if err != nil && !slices.ContainsFunc(linkSet.Decisions, func(d decisions.Decision) bool { return spells(d, name) }) {
			return err
		}
		for _, p := range commits {
			changes = append(changes, linkSet.History.Change(p))
		}
	}
	var removed []decisions.Decision
	err = decisions.Edit(w.ctx, w.repo, linkSet.Syntax, func(f *decisions.File) error {
		removed = f.Remove(func(d decisions.Decision) bool {
			return (key == "" || d.Issue == key) && (len(names) == 0 ||
				slices.ContainsFunc(names, func(name string) bool { return spells(d, name) }) ||
				slices.ContainsFunc(linkSet.Changes(d), func(p index.Pos) bool { return slices.Contains(changes, p) }))
		})
		return nil
	})
	if err == nil && len(removed) == 0 {
		err = fmt.Errorf("%s has no decision on %s; to overrule a commit message or the tracker, run 'git easylink reject ISSUE COMMIT'",
			decisions.Name, strings.Join(w.flags.Args().Slice(), " "))
	}
	if err != nil {
		return err
	}
	for _, d := range removed {
		w.announce("Removed "+string(d.Verb), d)
	}
	return nil
}

// spells reports a name that is a decision's commit id, shorter or longer.
func spells(d decisions.Decision, name string) bool {
	shared := min(len(name), len(d.Commit))
	return shared >= decisions.ShortestID && strings.EqualFold(name[:shared], d.Commit[:shared])
}
