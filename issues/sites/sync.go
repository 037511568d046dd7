package sites

import (
	"fmt"
	"strings"

	"github.com/git-easylink/git-easylink/internal/text/term"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/issues/tracker"
)

// Sync pulls new and changed issues from a tracker, and says what it could not give.
func (c Clone) Sync(site *Site, full bool) (issues.Tally, error) {
	state := c.Store.Info().Syncs[site.Projects[0]]
	if state.Finished.IsZero() || state.Listed.IsZero() {
		c.notifyIfAny(site.slowness())
	}
	var progress *term.Progress
	tally, err := tracker.Sync(c.Context, site, c.Store, tracker.SyncOptions{Projects: site.Projects, Full: full,
		OnRestart: func(reason string) { c.Notify("Pulling all issues of %s again, since %s.", site.Name(), reason) },
		Progress: func(arrived, left int) {
			if progress == nil {
				total := arrived + left
				if left == 0 {
					total = -1
				}
				progress = term.NewProgress(c.Progress, "Pulling issues", total)
			}
			progress.Add(arrived)
		}})
	progress.Done()
	if kept := tally.Added + tally.Changed; err != nil && kept > 0 {
		return issues.Tally{}, fmt.Errorf("%w. Kept the %s that arrived; run 'git easylink sync' again to go on", err, term.Count(kept, "issue"))
	}
	if err != nil {
		return issues.Tally{}, err
	}
	if c.notifyIfAny(site.Lacks()); site.Lacks() == "" && c.Store.Info().Syncs[site.Projects[0]].LacksComments {
		c.Notify("Some issues are stored without their comments, which 'git easylink find' fetches as it needs them; for all, %s.", site.LoginAdvice())
	}
	for _, project := range site.Projects {
		count := c.Store.Info().Counts[project]
		if tally.Stored += count; count == 0 {
			c.Notify("%s can be read, but shows no issues.", strings.TrimSpace(site.Name()+" "+project))
		}
	}
	return tally, nil
}
