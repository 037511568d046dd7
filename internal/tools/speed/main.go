//go:build unix

// Command speed times whole git easylink commands beside git, on copies of a repository.
//
//	go run ./internal/tools/speed [flags] REPO
//
// REPO.jsonl holds the repository's issues. The two commands of a pair take turns, so that
// a busy machine slows both, and each figure is the median of the runs.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
)

type options struct {
	source, binary, baseline, dir, only, auditRange string
	runs, slowRuns, times                           int
}

// parts lists what can be measured, in the order of the report.
var parts = []struct {
	name    string
	measure func(*session) error
}{
	{"first", (*session).firstQueries},
	{"warm", (*session).warmQueries},
	{"indexed", (*session).indexedQueries},
	{"issues", (*session).amongManyIssues},
	{"audit", (*session).audit},
	{"unlinked", (*session).unlinked},
	{"ship", (*session).ship},
	{"batch", (*session).batch},
	{"blame", (*session).blame},
	{"hook", (*session).hook},
	{"scale", (*session).scale},
}

func partNames() string {
	var names []string
	for _, part := range parts {
		names = append(names, part.name)
	}
	return strings.Join(names, ",")
}

func main() {
	log.SetFlags(0)
	var o options
	flag.StringVar(&o.only, "only", partNames(), "measure only these `parts`")
	flag.StringVar(&o.binary, "binary", "", "time this `program` in place of a build of the checkout")
	flag.StringVar(&o.baseline, "baseline", "", "an earlier release's `program`, as the peer of audit --unlinked")
	flag.IntVar(&o.times, "times", 10, "how many times as long the generated history is")
	flag.StringVar(&o.dir, "dir", "", "keep the copies and their indexes in this `folder`, and reuse those of an earlier run")
	flag.StringVar(&o.auditRange, "range", "", "audit this `range` in place of the release nearest to 500 commits")
	flag.IntVar(&o.runs, "runs", 21, "runs of a warm find")
	flag.IntVar(&o.slowRuns, "slow-runs", 3, "runs of every other command")
	flag.Parse()
	if flag.NArg() != 1 || o.runs < 1 || o.slowRuns < 1 || o.times < 2 {
		fmt.Fprintln(os.Stderr, "usage: speed [flags] REPO    with the issues in REPO.jsonl")
		flag.PrintDefaults()
		os.Exit(2)
	}
	o.source = filepath.Clean(flag.Arg(0))
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, o)
	stop()
	if err != nil {
		log.Fatal("speed: ", err)
	}
}

func run(ctx context.Context, o options) (err error) {
	wanted := strings.Split(o.only, ",")
	var chosen []func(*session) error
	for _, part := range parts {
		if slices.Contains(wanted, part.name) {
			chosen = append(chosen, part.measure)
		}
	}
	if len(chosen) != len(wanted) {
		return fmt.Errorf("-only takes some of %s", partNames())
	}
	if o.dir == "" {
		if o.dir, err = os.MkdirTemp("", "easylink-speed-"); err != nil {
			return err
		}
		defer os.RemoveAll(o.dir)
	}
	s, err := newSession(ctx, o)
	if err != nil {
		return err
	}
	if err := s.install(); err != nil {
		return err
	}
	defer s.report.print(os.Stdout)
	for _, measure := range chosen {
		if err = errors.Join(err, measure(s)); ctx.Err() != nil {
			break
		}
	}
	return err
}

const baselineCommand = "easylink-baseline"

// install puts the programs to be timed first on PATH, where git finds them.
func (s *session) install() error {
	bin := filepath.Join(s.dir, "bin")
	program := filepath.Join(bin, "git-easylink")
	if err := errors.Join(os.RemoveAll(bin), os.MkdirAll(bin, 0o777)); err != nil {
		return err
	}
	cmd := exec.CommandContext(s.ctx, "go", "build", "-o", program, "github.com/git-easylink/git-easylink/cmd/git-easylink")
	if s.binary != "" {
		cmd = exec.CommandContext(s.ctx, "cp", s.binary, program)
	}
	cmd.Stderr = os.Stderr
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("%s: %w", cmd, err)
	}
	if s.baseline != "" {
		if err := exec.CommandContext(s.ctx, "cp", s.baseline, filepath.Join(bin, "git-"+baselineCommand)).Run(); err != nil {
			return fmt.Errorf("copying %s: %w", s.baseline, err)
		}
	}
	return os.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
}
