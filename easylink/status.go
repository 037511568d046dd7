package easylink

import (
	"cmp"
	"context"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/git-easylink/git-easylink/hooks"
	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/embed"
	"github.com/git-easylink/git-easylink/internal/record/decisions"
	"github.com/git-easylink/git-easylink/issues/sites"
)

// Status is what is set up, what is stale, and what to run next. Its JSON is a released format: only add to it.
type Status struct {
	Version   int             `json:"version"`
	Tracker   TrackerStatus   `json:"tracker"`
	Issues    IssuesStatus    `json:"issues"`
	Index     IndexStatus     `json:"index"`
	Model     ModelStatus     `json:"model"`
	Hook      HookStatus      `json:"hook"`
	Decisions DecisionsStatus `json:"decisions"`
	Next      []Step          `json:"next"`
}

// Problem is why a part cannot be read. The other parts are shown all the same.
type Problem struct {
	Error string `json:"error,omitempty"`
}

func problemOf(err error) Problem {
	if err == nil {
		return Problem{}
	}
	return Problem{err.Error()}
}

// TrackerStatus is where the issues come from.
type TrackerStatus struct {
	Jira     string   `json:"jira,omitempty"`
	Projects []string `json:"projects"`
	GitHub   string   `json:"github,omitempty"`
	GitLab   string   `json:"gitlab,omitempty"`
	Gitea    string   `json:"gitea,omitempty"`
	Implied  bool     `json:"implied"` // by the remote alone
	Problem
}

// IssuesStatus is what is stored of the issues.
type IssuesStatus struct {
	Count    int             `json:"count"`
	Whole    bool            `json:"whole"`
	Words    bool            `json:"words"`           // the word index has them as they are now
	Synced   time.Time       `json:"synced,omitzero"` // of the project that was synced longest ago
	Imported time.Time       `json:"imported,omitzero"`
	Projects []ProjectStatus `json:"projects"`
	Problem
}

// ProjectStatus is what is stored of one project. It is whole once a sync has finished.
type ProjectStatus struct {
	Project string    `json:"project"` // empty for the issues of a forge
	Count   int       `json:"count"`
	Whole   bool      `json:"whole"`
	Synced  time.Time `json:"synced,omitzero"`
}

// IndexStatus is how far the index has got.
type IndexStatus struct {
	Path       string `json:"path"`
	Bytes      int64  `json:"bytes"` // of all that is below Path
	Commits    int    `json:"commits"`
	Current    bool   `json:"current"`
	Words      bool   `json:"words"` // the word index has the commits of the catalogue
	Embeddable int    `json:"embeddable"`
	Embedded   int    `json:"embedded"`
	Problem
}

// ModelStatus is the embedding model.
type ModelStatus struct {
	Name       string `json:"name"`
	ID         string `json:"id"`
	Downloaded bool   `json:"downloaded"`
	Problem
}

// HookStatus is what the git hooks do here.
type HookStatus struct {
	Installed bool       `json:"installed"`
	Suggests  bool       `json:"suggests"`
	Path      string     `json:"path"`
	Manager   string     `json:"manager,omitempty"`
	LastRun   *RunStatus `json:"last_run,omitempty"`
	Problem
}

// RunStatus is one update by the hooks' worker.
type RunStatus struct {
	State    string    `json:"state"`
	Started  time.Time `json:"started"`
	Finished time.Time `json:"finished,omitzero"`
	Problem
}

// The states of a worker's run.
const (
	RunUnderWay = "running"
	RunDone     = "done"
	RunFailed   = "failed"
	RunKilled   = "killed"
)

// DecisionsStatus is what the DecisionsFile holds.
type DecisionsStatus struct {
	Links      int            `json:"links"`
	Rejections int            `json:"rejections"`
	Waivers    int            `json:"waivers"`
	BadLines   []string       `json:"bad_lines"`
	Lost       []LostDecision `json:"lost,omitempty"` // known once there is an index
	Problem
}

// Step is a command that is worth running.
type Step struct {
	Command string `json:"command"`
	Reason  string `json:"reason"`
}

// Status changes nothing, and asks nothing of the network. A part that cannot be read has a Problem, and is no error.
func (r *Repository) Status(ctx context.Context) (_ *Status, err error) {
	c := r.begin(ctx)
	defer c.end(&err)
	s := &Status{Version: 1, Tracker: c.trackerStatus(), Model: c.modelStatus(), Hook: c.hookStatus(), Decisions: c.decisionsStatus()}
	s.Issues, s.Index = c.issuesStatus(s.Tracker), c.indexStatus(s.Model.ID)
	if d := &s.Decisions; d.Links+d.Rejections+d.Waivers > 0 && s.Index.Commits > 0 {
		d.Lost = c.lostDecisions()
	}
	s.Next = s.steps()
	return s, ctx.Err()
}

func (c *call) trackerStatus() TrackerStatus {
	trackers, err := c.trackers(quickPolicy)
	s := TrackerStatus{Projects: []string{}, Problem: problemOf(err)}
	for _, site := range trackers {
		*map[string]*string{sites.Jira: &s.Jira, sites.GitHub: &s.GitHub, sites.GitLab: &s.GitLab, sites.Gitea: &s.Gitea}[site.Service] = site.Name()
		if s.Implied = site.Implied; site.Service == sites.Jira {
			s.Projects = append(s.Projects, site.Projects...)
		}
	}
	return s
}

func (c *call) issuesStatus(site TrackerStatus) IssuesStatus {
	s := IssuesStatus{Projects: []ProjectStatus{}}
	store, err := c.store()
	if s.Problem = problemOf(err); err != nil {
		return s
	}
	words, err := store.InspectWords()
	s.Words, s.Problem = words.Current, problemOf(cmp.Or(store.Verify(), err))
	info := store.Info()
	projects := slices.AppendSeq(slices.Clone(site.Projects), maps.Keys(info.Counts))
	if site.GitHub+site.GitLab+site.Gitea != "" && !site.Implied {
		projects = append(projects, "")
	}
	slices.Sort(projects)
	s.Count, s.Imported, s.Whole, s.Synced = info.Count(), info.Imported, len(projects) > 0, info.Synced()
	for _, project := range slices.Compact(projects) {
		p := ProjectStatus{project, info.Counts[project], info.Whole(project), info.Syncs[project].Finished}
		s.Projects, s.Whole = append(s.Projects, p), s.Whole && p.Whole
		if p.Whole && p.Synced.Before(s.Synced) {
			s.Synced = p.Synced
		}
	}
	return s
}

func (c *call) indexStatus(modelID string) IndexStatus {
	found, err := index.Inspect(c.ctx, c.repo.Location, modelID)
	s := IndexStatus{
		Path: c.repo.StateDir(), Commits: found.Commits, Current: found.Current, Words: found.Words,
		Embeddable: found.Embeddable, Embedded: found.Embedded, Problem: problemOf(err),
	}
	_ = filepath.WalkDir(s.Path, func(path string, _ fs.DirEntry, _ error) error {
		if info, err := os.Lstat(path); err == nil && info.Mode().IsRegular() {
			s.Bytes += info.Size()
		}
		return nil
	})
	return s
}

func (c *call) modelStatus() ModelStatus {
	options := c.modelOptions()
	downloaded, err := embed.Downloaded(options)
	return ModelStatus{cmp.Or(options.Name, embed.DefaultName), embed.ID(options), downloaded, problemOf(err)}
}

func (c *call) hookStatus() HookStatus {
	setup, err := hooks.Inspect(c.ctx, c.repo.Location)
	run, runErr := hooks.LastRun(c.ctx, c.repo.Location)
	s := HookStatus{Installed: setup.Updates, Suggests: setup.Suggests, Path: setup.Dir, Manager: setup.Manager, Problem: problemOf(cmp.Or(err, runErr))}
	if run == nil {
		return s
	}
	s.LastRun = &RunStatus{RunDone, run.Started, run.Finished, Problem{run.Error}}
	switch {
	case run.Running():
		s.LastRun.State = RunUnderWay
	case run.Finished.IsZero():
		s.LastRun.State = RunKilled
	case run.Error != "":
		s.LastRun.State = RunFailed
	}
	return s
}

func (c *call) decisionsStatus() DecisionsStatus {
	s := DecisionsStatus{BadLines: []string{}}
	syntax, _ := c.syntax() // whole keys can be read without it
	file, err := decisions.Read(c.ctx, c.repo, syntax)
	if s.Problem = problemOf(err); err != nil {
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
func (s *Status) steps() []Step {
	steps := []Step{}
	add := func(command, reason string) { steps = append(steps, Step{"git easylink " + command, reason}) }
	switch setUp := s.Tracker.Jira != "" || s.Tracker.GitHub+s.Tracker.GitLab+s.Tracker.Gitea != "" && !s.Tracker.Implied; {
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
	switch working := s.Hook.LastRun != nil && s.Hook.LastRun.State == RunUnderWay; {
	case s.Index.Error != "" || s.Model.Error != "" || working:
	case !s.Model.Downloaded:
		add("index", "download the model and index the history")
	case !s.Index.Current || !s.Index.Words || s.Issues.Count > 0 && !s.Issues.Words || s.Index.Embedded < s.Index.Embeddable:
		add("index", "do now what queries would otherwise do as they go")
	}
	if !s.Hook.Installed && s.Hook.Error == "" {
		add("hook install", "keep the index current in the background")
	}
	return steps
}
