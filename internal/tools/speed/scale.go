//go:build unix

package main

import (
	"fmt"
	"path/filepath"
)

const scaleMemory = 500e6

// multiplied returns a clone with the history and the issues many times over.
func (s *session) multiplied() (clone, error) {
	name := fmt.Sprint("times-", s.times)
	file := filepath.Join(s.dir, name+".jsonl")
	c, err := s.clone(name, func(c clone) error { return multiply(c, s.times, s.issues, file) })
	c.issuesFile = file
	return c, err
}

func (s *session) scale() error {
	small, err := s.plain()
	if err != nil {
		return err
	}
	large, err := s.multiplied()
	if err != nil {
		return err
	}
	build := func(c clone) trial {
		return fresh(c, func(int) (sample, error) { return c.time("easylink", "index", "--no-vectors") })
	}
	name, peerName := fmt.Sprintf(", %d times the history", s.times), "the same, real history"
	err = s.report.compare(
		comparison{"building the index" + name, peerName, build(large), build(small), 1, 1.2 * float64(s.times), scaleMemory},
		comparison{"a warm find" + name, peerName, s.find(large), s.find(small), s.runs, 1.5, scaleMemory},
		comparison{"a warm search" + name, peerName, s.search(large), s.search(small), s.runs, 1.5, scaleMemory},
		comparison{"the worker after a commit" + name, peerName, large.work, small.work, s.slowRuns, 2, scaleMemory},
	)
	if err != nil {
		return err
	}
	size, commits, err := large.diskPerCommit()
	if err != nil {
		return err
	}
	s.report.note("The generated history has %d commits, of %.0f bytes each without vectors.", commits, size)
	return nil
}
