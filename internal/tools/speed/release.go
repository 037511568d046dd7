//go:build unix

package main

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/internal/versions"
)

const (
	releaseSize = 500 // commits
	manyTags    = 20_000
)

// always runs the same command each time, and once beforehand, so that it is warm.
func (c clone) always(args ...string) trial {
	return func(run int) (sample, error) {
		if run == 0 {
			if _, err := c.time(args...); err != nil {
				return sample{}, err
			}
		}
		return c.time(args...)
	}
}

func (s *session) audit() error {
	c, revisions, err := s.release()
	if err != nil {
		return err
	}
	tagged, err := s.warm("many-tags", s.issuesFile(), addTags)
	if err != nil {
		return err
	}
	audit := c.always("easylink", "audit", revisions)
	return s.report.compare(
		comparison{"a warm audit of a release", listName, audit, c.listPaths, s.slowRuns, 1, 0},
		comparison{fmt.Sprintf("the same with %d more tags", manyTags), "without them", tagged.always("easylink", "audit", revisions), audit, s.slowRuns, 0, 0},
	)
}

func addTags(c clone) error {
	out, err := c.output("rev-list", "HEAD")
	if err != nil {
		return err
	}
	var tags strings.Builder
	commits := strings.Fields(out)
	for n := range manyTags {
		// One file of refs is written far sooner than a file for each.
		fmt.Fprintf(&tags, "%s refs/tags/build-0.%d.%d\n", commits[len(commits)-1-n*len(commits)/manyTags], n/100, n%100)
	}
	return c.addPackedRefs(tags.String())
}

func (s *session) unlinked() error {
	if s.baseline == "" {
		s.report.note("`audit --unlinked` was not timed, for want of -baseline.")
		return nil
	}
	c, err := s.plain()
	if err != nil {
		return err
	}
	old, err := s.clone("baseline", nil)
	if err == nil {
		_, err = old.output(baselineCommand, "import", old.issuesFile)
	}
	if err != nil {
		return err
	}
	return s.report.compare(comparison{"a warm `audit --unlinked`", "the same by the baseline",
		c.always("easylink", "audit", "--unlinked"), old.always(baselineCommand, "audit", "--unlinked"), s.slowRuns, 0.5, 0})
}

func (s *session) ship() error {
	c, revisions, err := s.release()
	if err != nil {
		return err
	}
	from, to, _ := strings.Cut(revisions, "..")
	const branch = "speed-stable"
	if _, err := c.output("branch", "--force", branch, from); err != nil {
		return err
	}
	contains := func(run int) (sample, error) { return c.time("easylink", "contains", to, s.key(run)) }
	const auditName = "audit --no-guess"
	audit := c.always("easylink", "audit", "--no-guess", revisions)
	return s.report.compare(
		comparison{"notes", auditName, c.always("easylink", "notes", revisions), audit, s.slowRuns, 1, 0},
		comparison{"backports --type Bug", auditName, c.always("easylink", "backports", "--type", "Bug", branch), audit, s.slowRuns, 1, 0},
		comparison{"contains", grepName, contains, s.grep(c), s.runs, 1, 0},
	)
}

// release returns a warm clone and the range to audit in it.
func (s *session) release() (c clone, revisions string, err error) {
	if c, err = s.plain(); err != nil || s.auditRange != "" {
		return c, s.auditRange, err
	}
	if s.auditRange, err = c.typicalRelease(); err != nil {
		return c, "", err
	}
	commits, err := c.countCommits(s.auditRange)
	s.report.note("The release is %s, with %d commits.", s.auditRange, commits)
	return c, s.auditRange, err
}

// typicalRelease returns the range between neighbouring releases that is nearest to releaseSize.
func (c clone) typicalRelease() (string, error) {
	out, err := c.output("tag")
	if err != nil {
		return "", err
	}
	var tags []string
	parsed := map[string]versions.Version{}
	for _, tag := range strings.Fields(out) {
		if version, ok := versions.Parse(tag); ok && version.Final() {
			tags, parsed[tag] = append(tags, tag), version
		}
	}
	slices.SortStableFunc(tags, func(a, b string) int { return parsed[a].Compare(parsed[b]) })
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
