//go:build unix

package main

import (
	"errors"
	"fmt"
	"log"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/internal/release"
	"github.com/git-easylink/git-easylink/internal/text/term"
)

const (
	releaseSize = 500 // commits
	grepName    = "git log --grep=KEY"
	listName    = "git log --name-only --no-renames"
)

func (c clone) listPaths(int) (sample, error) { return c.time("log", "--name-only", "--no-renames") }

// find asks for another issue in each run, beginning at the issue first.
func (s *session) find(c clone, first int, flags ...string) trial {
	return func(run int) (sample, error) {
		return c.time(append([]string{"easylink", "find", s.key(first + run)}, flags...)...)
	}
}

func (s *session) grep(c clone, first int) trial {
	return func(run int) (sample, error) { return c.time("log", "--grep="+s.key(first+run)) }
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

func (s *session) firstFind() error {
	c, err := s.clone("fresh", nil)
	if err != nil {
		return err
	}
	// Once untimed, so that the model is cached.
	if _, err := fresh(c, s.find(c, 0))(0); err != nil {
		return err
	}
	if err := s.report.compare("first find in a fresh clone", listName, 4, s.slowRuns, fresh(c, s.find(c, 0)), c.listPaths); err != nil {
		return err
	}
	return s.report.compare("next finds, with no `index` run", grepName, 0, s.runs, s.find(c, s.slowRuns), s.grep(c, s.slowRuns))
}

// indexed returns a clone in which 'git easylink index' has run.
func (s *session) indexed() (clone, error) {
	c, err := s.clone("indexed", nil)
	if err == nil {
		err = c.importIssues()
	}
	if err == nil {
		log.Print("indexing")
		_, err = c.time("easylink", "index")
	}
	return c, err
}

func (s *session) warmFind() error {
	c, err := s.indexed()
	if err != nil {
		return err
	}
	size, commits, err := c.diskPerCommit()
	if err != nil {
		return err
	}
	s.report.note("The whole index of %s takes %.0f bytes a commit, vectors and issues included (aim: under 3,000).",
		term.Count(commits, "commit"), size)
	s.report.note("A warm find may take 300 MB.")
	if _, err := s.find(c, 0)(0); err != nil {
		return err
	}
	return s.report.compare("warm find of a new issue", grepName, 1, s.runs, s.find(c, 1), s.grep(c, 1))
}

func (s *session) warmAudit() error {
	c, err := s.indexed()
	revisions := s.auditRange
	if err == nil && revisions == "" {
		revisions, err = c.typicalRelease()
	}
	if err != nil {
		return err
	}
	commits, err := c.countCommits(revisions)
	if err != nil {
		return err
	}
	s.report.note("The audit is of %s, %s.", revisions, term.Count(commits, "commit"))
	audit := func(int) (sample, error) { return c.time("easylink", "audit", revisions) }
	if _, err := audit(0); err != nil {
		return err
	}
	return s.report.compare("warm audit of a release", listName, 2, s.slowRuns, audit, c.listPaths)
}

// typicalRelease returns the range between neighbouring releases that is nearest to releaseSize.
func (c clone) typicalRelease() (string, error) {
	out, err := c.output("tag")
	if err != nil {
		return "", err
	}
	var tags []string
	versions := map[string]release.Version{}
	for _, tag := range strings.Fields(out) {
		if version, ok := release.Parse(tag); ok && version.Final() {
			tags, versions[tag] = append(tags, tag), version
		}
	}
	slices.SortStableFunc(tags, func(a, b string) int { return versions[a].Compare(versions[b]) })
	best, least := "", math.MaxInt
	for i := 1; i < len(tags); i++ {
		revisions := tags[i-1] + ".." + tags[i]
		commits, err := c.countCommits(revisions)
		if err != nil {
			return "", err
		}
		if off := max(commits-releaseSize, releaseSize-commits); off < least {
			best, least = revisions, off
		}
	}
	if best == "" {
		return "", errors.New("the repository has no two release tags; give -range")
	}
	return best, nil
}

func (s *session) scale() error {
	small, err := s.clone("fresh", nil)
	if err != nil {
		return err
	}
	manyIssues := filepath.Join(s.dir, "tenfold.jsonl")
	large, err := s.clone("tenfold", func(c clone) error { return multiply(c, s.issues, manyIssues) })
	if err != nil {
		return err
	}
	large.issuesFile = manyIssues
	name, peerName := fmt.Sprintf(", %d times the history", eras), "the same, real history"

	// Ranking by words builds the catalogue and no vectors.
	catalogue := func(c clone) trial { return fresh(c, s.find(c, 0, "--method", "vsm")) }
	if err := s.report.compare("catalogue"+name, peerName, 12, s.slowRuns, catalogue(large), catalogue(small)); err != nil {
		return err
	}
	size, commits, err := large.diskPerCommit()
	if err != nil {
		return err
	}
	s.report.note("The generated history has %s; its catalogue and issues take %.0f bytes a commit.", term.Count(commits, "commit"), size)

	// A find opens only the vectors near its issue, so asking once stands in for embedding every commit.
	log.Print("warming both histories")
	if _, err := pair(s.runs, [2]trial{s.find(large, 0), s.find(small, 0)}); err != nil {
		return err
	}
	s.report.note("Both sides of the last row were warmed by asking for each issue once.")
	return s.report.compare("warm find"+name, peerName, 1.5, s.runs, s.find(large, 0), s.find(small, 0))
}
