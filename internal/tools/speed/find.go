//go:build unix

package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/git-easylink/git-easylink/issues"
)

const (
	grepName = "git log --grep"
	listName = "git log --name-only --no-renames"

	findMemory = 300e6
)

func (c clone) listPaths(int) (sample, error) { return c.time("log", "--name-only", "--no-renames") }

func (s *session) grep(c clone) trial {
	return func(run int) (sample, error) { return c.time("log", "--grep="+s.key(run)) }
}

// find asks for another issue in each run.
func (s *session) find(c clone) trial {
	return func(run int) (sample, error) { return c.time("easylink", "find", s.key(run)) }
}

// search asks for another issue's title in each run.
func (s *session) search(c clone) trial {
	return func(run int) (sample, error) { return c.time("easylink", "find", "--text", s.issues[run].Title) }
}

// paste searches for another issue's whole text in each run.
func (s *session) paste(c clone) trial {
	return func(run int) (sample, error) {
		return c.git(strings.NewReader(s.issues[run].Title+"\n"+s.issues[run].Body), nil, "easylink", "find", "--text", "-")
	}
}

// fresh starts each run with no index.
func fresh(c clone, command trial) trial {
	return func(run int) (sample, error) {
		if err := c.forget(); err != nil {
			return sample{}, err
		}
		return command(run)
	}
}

// warm returns a clone that has its issues and has answered one other question. It has no vectors or diffs to speak of.
func (s *session) warm(name, issuesFile string, prepare func(clone) error) (clone, error) {
	c, err := s.clone(name, prepare)
	if c.issuesFile = issuesFile; err != nil {
		return c, err
	}
	if _, err := os.Stat(filepath.Join(c.stateDir(), "issues")); err != nil {
		if err := c.importIssues(); err != nil {
			return c, err
		}
	}
	_, err = s.find(c)(len(s.issues) - 1)
	return c, err
}

func (s *session) plain() (clone, error) { return s.warm("plain", s.issuesFile(), nil) }

func (s *session) firstQueries() error {
	c, err := s.plain() // which also downloads the model
	if err != nil {
		return err
	}
	return s.report.compare(
		comparison{"the first find", listName, fresh(c, s.find(c)), c.listPaths, s.slowRuns, 1.5, findMemory},
		comparison{"the first search", listName, fresh(c, s.search(c)), c.listPaths, s.slowRuns, 3, findMemory},
	)
}

// findTarget allows more in a short history, where git log --grep is quick.
func (c clone) findTarget() float64 {
	if commits, _ := c.countCommits("HEAD"); commits < 20_000 {
		return 0.6
	}
	return 0.25
}

func (s *session) warmQueries() error {
	c, err := s.clone("plain", nil)
	if err == nil {
		err = c.forget() // what earlier runs cached for the same issues
	}
	if err == nil {
		c, err = s.plain()
	}
	if err != nil {
		return err
	}
	return s.report.compare(
		comparison{"a warm find", grepName, s.find(c), s.grep(c), s.runs, c.findTarget(), findMemory},
		comparison{"a warm search for a title", grepName, s.search(c), s.grep(c), s.runs, 1, findMemory},
		comparison{"a warm search for a whole report", grepName, s.paste(c), s.grep(c), s.runs, 1, findMemory},
	)
}

func (s *session) indexedQueries() error {
	c, err := s.warm("indexed", s.issuesFile(), nil)
	if err != nil {
		return err
	}
	log.Print("indexing")
	if _, err := c.time("easylink", "index"); err != nil {
		return err
	}
	size, commits, err := c.diskPerCommit()
	if err != nil {
		return err
	}
	s.report.note("After `index`, each of %d commits takes %.0f bytes, vectors and issues included. Target: %s.", commits, size, verdict(size, 4000))
	return s.report.compare(comparison{"a warm find after `index`", grepName, s.find(c), s.grep(c), s.runs, c.findTarget(), findMemory})
}

const (
	manyIssues   = 100_000
	issuesAtOnce = 25_000 // one import's text is limited
)

func (s *session) amongManyIssues() error {
	file := filepath.Join(s.dir, "many-issues.jsonl")
	c, err := s.warm("many-issues", file, func(c clone) (err error) {
		c.issuesFile = file
		for from := 0; from < manyIssues && err == nil; from += issuesAtOnce {
			if err = repeatIssues(file, s.issues, from); err == nil {
				err = c.importIssues()
			}
		}
		return err
	})
	if err != nil {
		return err
	}
	among := fmt.Sprintf(" among %d issues", manyIssues)
	return s.report.compare(
		comparison{"a warm find" + among, grepName, s.find(c), s.grep(c), s.runs, 0, findMemory},
		comparison{"a warm search for a title" + among, grepName, s.search(c), s.grep(c), s.runs, 1, findMemory},
		comparison{"a warm search for a whole report" + among, grepName, s.paste(c), s.grep(c), s.runs, 1, findMemory},
	)
}

// repeatIssues writes one part of the issues' endless repetition, under new numbers and with the same dates.
func repeatIssues(path string, originals []issues.Issue, from int) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	encoder := json.NewEncoder(file)
	for n := from; n < from+issuesAtOnce && err == nil; n++ {
		issue := originals[n%len(originals)]
		number := issue.Key.Number() + n/len(originals)*keysPerEra
		issue.Key = issues.Key(strings.TrimRight(string(issue.Key), "0123456789") + strconv.Itoa(number))
		err = encoder.Encode(issue)
	}
	return errors.Join(err, file.Close())
}
