//go:build unix

package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/git-easylink/git-easylink/issues"
)

// session is one run of the tool.
type session struct {
	options
	ctx    context.Context
	issues []issues.Issue // in a seeded random order
	report report
}

func newSession(ctx context.Context, o options) (s *session, err error) {
	s = &session{options: o, ctx: ctx}
	if s.source, err = filepath.Abs(o.source); err != nil {
		return nil, err
	}
	if s.dir, err = filepath.Abs(filepath.Join(o.dir, filepath.Base(s.source))); err != nil {
		return nil, err
	}
	if s.dir == s.source {
		return nil, errors.New("-dir is the folder that holds the repository; name another")
	}
	file, err := os.Open(s.issuesFile())
	if err != nil {
		return nil, err
	}
	defer file.Close()
	for decoder := json.NewDecoder(file); decoder.More(); {
		var issue issues.Issue
		if err := decoder.Decode(&issue); err != nil {
			return nil, fmt.Errorf("%s: %w", file.Name(), err)
		}
		s.issues = append(s.issues, issue)
	}
	if needed := max(s.runs, s.slowRuns) + 1; len(s.issues) < needed {
		return nil, fmt.Errorf("%s has %d issues, and these runs need %d", file.Name(), len(s.issues), needed)
	}
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(s.issues), func(i, j int) { s.issues[i], s.issues[j] = s.issues[j], s.issues[i] })
	return s, nil
}

func (s *session) issuesFile() string { return s.source + ".jsonl" }

func (s *session) key(i int) string { return string(s.issues[i].Key) }

// clone is a copy of the repository, and the file of its issues.
type clone struct {
	ctx             context.Context
	dir, issuesFile string
}

// clone returns the copy of that name. A new one is first given to prepare, if that is not nil.
func (s *session) clone(name string, prepare func(clone) error) (clone, error) {
	c := clone{s.ctx, filepath.Join(s.dir, name+".git"), s.issuesFile()}
	if _, err := os.Stat(c.dir); err == nil {
		return c, nil
	}
	log.Printf("preparing %s", c.dir)
	// Under another name until it is whole, since a later run trusts what it finds.
	partial := clone{s.ctx, c.dir + ".partial", c.issuesFile}
	if err := errors.Join(os.RemoveAll(partial.dir), os.MkdirAll(partial.dir, 0o777)); err != nil {
		return c, err
	}
	if _, err := partial.output("clone", "--quiet", "--bare", "--no-hardlinks", s.source, "."); err != nil {
		return c, err
	}
	if prepare != nil {
		if err := prepare(partial); err != nil {
			return c, err
		}
	}
	return c, os.Rename(partial.dir, c.dir)
}

func (c clone) stateDir() string { return filepath.Join(c.dir, "easylink") }

func (c clone) importIssues() error {
	_, err := c.output("easylink", "import", c.issuesFile)
	return err
}

// forget leaves the clone as a new user has it, with issues and no index.
func (c clone) forget() error {
	if err := os.RemoveAll(c.stateDir()); err != nil {
		return err
	}
	return c.importIssues()
}

func (c clone) addPackedRefs(lines string) error {
	path := filepath.Join(c.dir, "packed-refs")
	packed, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	// The first line promises that the rest is sorted.
	_, refs, _ := strings.Cut(string(packed), "\n")
	if err := os.WriteFile(path, []byte(refs+lines), 0o666); err != nil {
		return err
	}
	_, err = c.output("pack-refs", "--all")
	return err
}

func (c clone) countCommits(revisions string) (int, error) {
	out, err := c.output("rev-list", "--count", revisions)
	if err != nil {
		return 0, err
	}
	return strconv.Atoi(strings.TrimSpace(out))
}

// diskPerCommit is the bytes that easylink stores, issues included, for each commit on any branch or tag.
func (c clone) diskPerCommit() (size float64, commits int, err error) {
	if commits, err = c.countCommits("--all"); err != nil {
		return 0, 0, err
	}
	err = filepath.WalkDir(c.stateDir(), func(_ string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		if err == nil {
			size += float64(info.Size())
		}
		return err
	})
	return size / float64(commits), commits, err
}
