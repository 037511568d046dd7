//go:build unix

package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/git-easylink/git-easylink/easylink"
)

// noVectors names a model that is not on this machine, so that the worker, which downloads none, embeds nothing.
var noVectors = []string{"-c", "easylink.model=absent/absent"}

// work times the hooks' worker after one new commit.
func (c clone) work(int) (sample, error) {
	// A generated history ends in the future, and a real commit is newer than those before it.
	newest, err := c.output("log", "--all", "-1", "--format=%ct")
	if err == nil {
		message := time.Now().String()
		commit := fmt.Sprintf("commit refs/heads/speed-work\ncommitter speed <speed@example.org> %s +0000\ndata %d\n%s\nfrom HEAD^0\n",
			strings.TrimSpace(newest), len(message), message)
		_, err = c.git(strings.NewReader(commit), nil, "fast-import", "--quiet", "--force")
	}
	if err = errors.Join(err, os.MkdirAll(filepath.Dir(c.request()), 0o777), os.WriteFile(c.request(), nil, 0o666)); err != nil {
		return sample{}, err
	}
	return c.time(append(noVectors, "easylink", "hook", "work")...)
}

func (c clone) request() string { return filepath.Join(c.stateDir(), "hook", "request") }

func (s *session) hook() error {
	c, err := s.warm("hooked", s.issuesFile(), nil)
	if err != nil {
		return err
	}
	tree := clone{c.ctx, filepath.Join(s.dir, "hooked-tree"), c.issuesFile}
	if _, err := os.Stat(tree.dir); err != nil {
		// With no files a commit is at its quickest, and the hook's share shows best.
		if _, err := c.output("worktree", "add", "--detach", "--no-checkout", tree.dir); err != nil {
			return err
		}
	}
	if _, err := tree.output("easylink", "hook", "install"); err != nil {
		return err
	}
	commit := func(hooks string) trial {
		return func(int) (sample, error) {
			one, err := tree.time(append(noVectors, "-c", "core.hooksPath="+hooks, "-c", "gc.auto=0", "commit", "-q", "--allow-empty", "-m", "Change")...)
			return one, errors.Join(err, c.awaitWorker())
		}
	}
	times, err := pair(s.runs, [2]trial{commit(filepath.Join(c.dir, "hooks")), commit(os.DevNull)})
	added := (times[0].wall - times[1].wall).Seconds() * 1000
	s.report.note("The hook adds %.1f ms to a commit of %.1f ms. Target: %s.", added, times[1].wall.Seconds()*1000, verdict(added, 3))
	return err
}

func (c clone) awaitWorker() error {
	for c.ctx.Err() == nil {
		time.Sleep(200 * time.Millisecond)
		if _, err := os.Stat(c.request()); err == nil {
			continue
		}
		var status easylink.Status
		out, err := c.output("easylink", "status", "--json")
		if err = errors.Join(err, json.Unmarshal([]byte(out), &status)); err != nil || status.Hook.LastRun == nil || status.Hook.LastRun.State != easylink.RunUnderWay {
			return err
		}
	}
	return c.ctx.Err()
}
