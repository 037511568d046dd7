package cli

import (
	"errors"
	"strconv"
	"strings"

	"github.com/git-easylink/git-easylink/internal/cli/review"
	"github.com/git-easylink/git-easylink/internal/record/decisions"
	"github.com/git-easylink/git-easylink/internal/text/term"
)

// settling checks --review and --accept before any work is done, and returns the confidence to accept from, or 0.
func (w *workspace) settling() (least float64, err error) {
	reviewing, accepting := w.flags.Bool("review"), w.flags.IsSet("accept")
	if (reviewing || accepting) && w.repo.WorkTree == "" {
		return 0, decisions.ErrBare
	}
	if reviewing {
		err = review.Possible(w.stdin, w.stdout)
	}
	if err != nil || !accepting {
		return 0, err
	}
	number, isPercent := strings.CutSuffix(strings.TrimSpace(w.flags.String("accept")), "%")
	if least, _ = strconv.ParseFloat(strings.Replace(number, ",", ".", 1), 64); isPercent {
		least /= 100
	}
	switch {
	case w.flags.Bool("no-guess"):
		return 0, misuse(w.flags, "--accept and --no-guess do not go together")
	case least >= 0.5 && least <= 1:
		return least, nil
	}
	return 0, misuse(w.flags, "--accept takes a confidence from 0.5 to 1, such as 0.98 or 98%%")
}

func (run *auditRun) accept(least float64) error {
	var list []decisions.Decision
	for _, guess := range run.result.Surest(least) {
		d := run.linkSet.Decide(decisions.Link, guess.Issue.Key, guess.Commit)
		d.Automatic = true
		list = append(list, d)
	}
	if len(list) == 0 {
		run.note("No guess is sure enough to accept.")
		return nil
	}
	if _, err := run.linkSet.Save(run.ctx, run.repo, list...); err != nil {
		return err
	}
	run.note("Recorded %s in %s; look them over with git diff.", term.Count(len(list), "automatic link"), decisions.Name)
	return run.again()
}

func (run *auditRun) review() error {
	if len(run.result.Findings) == 0 {
		return nil
	}
	terminal, err := review.Open(run.stdin, run.stdout, run.style())
	if err != nil {
		return err
	}
	made, err := review.Run(run.ctx, run.repo, run.linkSet, run.result.Findings, terminal)
	if err = errors.Join(err, terminal.Close()); len(made) == 0 {
		return err
	}
	if run.note("Saved %s in %s; commit it to share them.", term.Count(len(made), "decision"), decisions.Name); err != nil {
		return err
	}
	return run.again()
}
