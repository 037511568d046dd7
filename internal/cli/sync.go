package cli

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/git-easylink/git-easylink/internal/text/term"
	"github.com/git-easylink/git-easylink/internal/tracker"
	"github.com/git-easylink/git-easylink/issues"
)

func syncCommand() *cli.Command {
	return &cli.Command{
		Name:  "sync",
		Usage: "pull new and changed issues from the tracker",
		Description: `The first sync pulls every issue, and later ones only what has changed.
One that is cut short goes on where it stopped.

Examples:
   git easylink sync
   git easylink sync --full`,
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "full", Usage: "pull every issue again, and drop those that the tracker no longer has"},
			maxWaitFlag(),
		},
		Action: inRepository(runSync),
	}
}

func maxWaitFlag() cli.Flag {
	return &cli.DurationFlag{Name: "max-wait", Value: 65 * time.Minute, Usage: "give up if a rate limit lasts longer than `TIME`"}
}

var errNoTracker = errors.New("no tracker is set up; run 'git easylink init --jira URL' or 'git easylink init --github OWNER/REPO'")

func runSync(w *workspace) error {
	if w.flags.Args().Present() {
		return misuse(w.flags, "sync takes no arguments")
	}
	store, err := w.store()
	if err != nil {
		return err
	}
	sites, err := w.trackers(w.patientPolicy(w.flags.Duration("max-wait")))
	switch {
	case err != nil:
		return err
	case sites.jira == nil && sites.gitHub == nil:
		return errNoTracker
	case sites.jira != nil && len(sites.projects) == 0:
		return errors.New("no Jira project is chosen; run 'git easylink init'")
	case sites.jira != nil:
		err = w.sync(sites.jira, sites.projects, store)
	}
	if sites.gitHub != nil && w.ctx.Err() == nil {
		if sites.gitHub.Account().Secret == "" && !store.Info().Whole("") {
			w.note("With no token, GitHub allows about 6,000 issues and pull requests an hour; for more, %s.", sites.gitHub.LoginAdvice())
		}
		err = errors.Join(err, w.sync(sites.gitHub, []string{""}, store))
	}
	return err
}

func (w *workspace) sync(site tracker.Tracker, projects []string, store *issues.Store) error {
	var progress *term.Progress
	tally, err := tracker.Sync(w.ctx, site, store, tracker.SyncOptions{Projects: projects, Full: w.flags.Bool("full"),
		Progress: func(arrived, left int) {
			if progress == nil {
				total := arrived + left
				if left == 0 {
					total = -1
				}
				progress = term.NewProgress(w.stderr, "Pulling issues", total)
			}
			progress.Add(arrived)
		}})
	progress.Done()
	if kept := tally.Added + tally.Changed; err != nil && kept > 0 {
		return fmt.Errorf("%w. Kept the %s that arrived; run 'git easylink sync' again to go on", err, term.Count(kept, "issue"))
	}
	if err != nil {
		return err
	}
	stored := 0
	for _, project := range projects {
		count := store.Info().Counts[project]
		if stored += count; count == 0 {
			w.note("%s can be read, but shows no issues.", strings.TrimSpace(site.Name()+" "+project))
		}
	}
	fmt.Fprintf(w.stdout, "Synced %s: %s.\n", site.Name(), describeTally(tally, stored))
	return nil
}
