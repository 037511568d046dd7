package cli

import (
	"cmp"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/git-easylink/git-easylink/hooks"
	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/model/embed"
	"github.com/git-easylink/git-easylink/internal/record/decisions"
	"github.com/git-easylink/git-easylink/internal/text/term"
)

func statusCommand() *cli.Command {
	return &cli.Command{
		Name:  "status",
		Usage: "show what is set up, what is stale, and what to run next",
		Description: `Changes nothing, and asks nothing of the network.

Example:
   git easylink status`,
		Flags:  []cli.Flag{&cli.BoolFlag{Name: "json", Usage: "print JSON"}, modelFlag()},
		Action: inRepository(showStatus),
	}
}

// status is what the command prints. Its JSON is a released format: only add to it.
type status struct {
	Version   int             `json:"version"`
	Tracker   trackerStatus   `json:"tracker"`
	Issues    issuesStatus    `json:"issues"`
	Index     indexStatus     `json:"index"`
	Model     modelStatus     `json:"model"`
	Hook      hookStatus      `json:"hook"`
	Decisions decisionsStatus `json:"decisions"`
	Next      []step          `json:"next"`
}

// problem is why a part cannot be read. The other parts are shown all the same.
type problem struct {
	Error string `json:"error,omitempty"`
}

func problemOf(err error) problem {
	if err == nil {
		return problem{}
	}
	return problem{err.Error()}
}

type trackerStatus struct {
	Jira     string   `json:"jira,omitempty"`
	Projects []string `json:"projects"`
	GitHub   string   `json:"github,omitempty"`
	Implied  bool     `json:"implied"` // by the remote alone
	problem
}

type issuesStatus struct {
	Count    int             `json:"count"`
	Whole    bool            `json:"whole"`
	Synced   time.Time       `json:"synced,omitzero"` // of the project that was synced longest ago
	Imported time.Time       `json:"imported,omitzero"`
	Projects []projectStatus `json:"projects"`
	problem
}

type projectStatus struct {
	Project string    `json:"project"` // empty for GitHub's issues
	Count   int       `json:"count"`
	Whole   bool      `json:"whole"`
	Synced  time.Time `json:"synced,omitzero"`
}

type indexStatus struct {
	Path       string `json:"path"`
	Bytes      int64  `json:"bytes"` // of all that is below Path
	Commits    int    `json:"commits"`
	Current    bool   `json:"current"`
	Embeddable int    `json:"embeddable"`
	Embedded   int    `json:"embedded"`
	problem
}

type modelStatus struct {
	Name       string `json:"name"`
	ID         string `json:"id"`
	Downloaded bool   `json:"downloaded"`
	problem
}

type hookStatus struct {
	Installed bool       `json:"installed"`
	Suggests  bool       `json:"suggests"`
	Path      string     `json:"path"`
	Manager   string     `json:"manager,omitempty"`
	LastRun   *runStatus `json:"last_run,omitempty"`
	problem
}

type runStatus struct {
	State    string    `json:"state"`
	Started  time.Time `json:"started"`
	Finished time.Time `json:"finished,omitzero"`
	problem
}

// The states of a worker's run.
const (
	runUnderWay = "running"
	runDone     = "done"
	runFailed   = "failed"
	runKilled   = "killed"
)

type decisionsStatus struct {
	Links      int      `json:"links"`
	Rejections int      `json:"rejections"`
	Waivers    int      `json:"waivers"`
	BadLines   []string `json:"bad_lines"`
	problem
}

type step struct {
	Command string `json:"command"`
	Reason  string `json:"reason"`
}

func showStatus(w *workspace) error {
	if w.flags.Args().Present() {
		return misuse(w.flags, "status takes no argument")
	}
	s := &status{Version: 1, Tracker: w.trackerStatus(), Model: w.modelStatus(), Hook: w.hookStatus(), Decisions: w.decisionsStatus()}
	s.Issues, s.Index = w.issuesStatus(s.Tracker), w.indexStatus(s.Model.ID)
	s.Next = s.steps()
	if err := w.ctx.Err(); err != nil {
		return err
	}
	if w.flags.Bool("json") {
		return printJSON(w.stdout, s)
	}
	return w.show(func(out io.Writer, style term.Style) error {
		_, err := io.WriteString(out, s.text(style))
		return err
	})
}

func (w *workspace) trackerStatus() trackerStatus {
	sites, err := w.trackers(quickPolicy)
	s := trackerStatus{Projects: append([]string{}, sites.projects...), Implied: sites.implied && sites.gitHub != nil, problem: problemOf(err)}
	if sites.jira != nil {
		s.Jira = sites.jira.Name()
	}
	if sites.gitHub != nil {
		s.GitHub = sites.gitHub.Name()
	}
	return s
}

func (w *workspace) issuesStatus(tracker trackerStatus) issuesStatus {
	s := issuesStatus{Projects: []projectStatus{}}
	store, err := w.store()
	if s.problem = problemOf(err); err != nil {
		return s
	}
	info := store.Info()
	projects := slices.AppendSeq(slices.Clone(tracker.Projects), maps.Keys(info.Counts))
	if tracker.GitHub != "" && !tracker.Implied {
		projects = append(projects, "")
	}
	slices.Sort(projects)
	s.Count, s.Imported, s.Whole, s.Synced = info.Count(), info.Imported, len(projects) > 0, info.Synced()
	for _, project := range slices.Compact(projects) {
		p := projectStatus{project, info.Counts[project], info.Whole(project), info.Syncs[project].Finished}
		s.Projects, s.Whole = append(s.Projects, p), s.Whole && p.Whole
		if p.Whole && p.Synced.Before(s.Synced) {
			s.Synced = p.Synced
		}
	}
	return s
}

func (w *workspace) indexStatus(modelID string) indexStatus {
	found, err := index.Inspect(w.ctx, w.repo.Dir, modelID)
	s := indexStatus{
		Path: w.repo.StateDir(), Commits: found.Commits, Current: found.Current,
		Embeddable: found.Embeddable, Embedded: found.Embedded, problem: problemOf(err),
	}
	_ = filepath.WalkDir(s.Path, func(path string, _ fs.DirEntry, _ error) error {
		if info, err := os.Lstat(path); err == nil && info.Mode().IsRegular() {
			s.Bytes += info.Size()
		}
		return nil
	})
	return s
}

func (w *workspace) modelStatus() modelStatus {
	options := w.modelOptions()
	downloaded, err := embed.Downloaded(options)
	return modelStatus{cmp.Or(options.Name, embed.DefaultName), embed.ID(options), downloaded, problemOf(err)}
}

func (w *workspace) hookStatus() hookStatus {
	setup, err := hooks.Inspect(w.ctx, w.repo.Dir)
	run, runErr := hooks.LastRun(w.ctx, w.repo.Dir)
	s := hookStatus{Installed: setup.Updates, Suggests: setup.Suggests, Path: setup.Dir, Manager: setup.Manager, problem: problemOf(cmp.Or(err, runErr))}
	if run == nil {
		return s
	}
	s.LastRun = &runStatus{runDone, run.Started, run.Finished, problem{run.Error}}
	switch {
	case run.Running():
		s.LastRun.State = runUnderWay
	case run.Finished.IsZero():
		s.LastRun.State = runKilled
	case run.Error != "":
		s.LastRun.State = runFailed
	}
	return s
}

func (w *workspace) decisionsStatus() decisionsStatus {
	s := decisionsStatus{BadLines: []string{}}
	syntax, _ := w.syntax() // whole keys can be read without it
	file, err := decisions.Read(w.ctx, w.repo, syntax)
	if s.problem = problemOf(err); err != nil {
		return s
	}
	counts := map[decisions.Verb]int{}
	for _, d := range file.Decisions() {
		counts[d.Verb]++
	}
	s.Links, s.Rejections, s.Waivers = counts[decisions.Link], counts[decisions.Reject], counts[decisions.Waive]
	for _, bad := range file.Problems() {
		s.BadLines = append(s.BadLines, bad.Error())
	}
	return s
}

// staleAfter is the age at which issues are worth another sync.
const staleAfter = 24 * time.Hour

// steps lists what to run next, the most useful first.
func (s *status) steps() []step {
	steps := []step{}
	add := func(command, reason string) { steps = append(steps, step{programName + " " + command, reason}) }
	switch setUp := s.Tracker.Jira != "" || s.Tracker.GitHub != "" && !s.Tracker.Implied; {
	case s.Issues.Error != "":
	case s.Tracker.Error != "":
		add("init", "set the tracker up again")
	case s.Issues.Count == 0 && !setUp && s.Issues.Synced.IsZero():
		add("init", "set up a tracker")
		add("import FILE", "or read issues from an export")
	case setUp && !s.Issues.Whole:
		add("sync", "pull all of the issues")
	case (setUp || s.Tracker.Implied) && s.Issues.Whole && time.Since(s.Issues.Synced) > staleAfter:
		add("sync", "pull what has changed")
	}
	switch working := s.Hook.LastRun != nil && s.Hook.LastRun.State == runUnderWay; {
	case s.Index.Error != "" || s.Model.Error != "" || working:
	case !s.Model.Downloaded:
		add("index", "download the model and index the history")
	case !s.Index.Current || s.Index.Embedded < s.Index.Embeddable:
		add("index", "do now what queries would otherwise do as they go")
	}
	if !s.Hook.Installed && s.Hook.Error == "" {
		add("hook install", "keep the index current in the background")
	}
	return steps
}
