//go:build unix

package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"
)

// sample is the cost of one command, with the processes that it started.
type sample struct {
	wall, cpu time.Duration
	peak      int64 // bytes resident in the largest process
}

// git runs git in the clone, apart from the user's own config. Nil streams are the null device.
func (c clone) git(stdin io.Reader, stdout io.Writer, args ...string) (sample, error) {
	cmd := exec.CommandContext(c.ctx, "git", args...)
	var stderr bytes.Buffer
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = c.dir, stdin, stdout, &stderr
	cmd.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=speed", "GIT_COMMITTER_NAME=speed", "EMAIL=speed@example.org")
	start := time.Now()
	err := cmd.Run()
	wall, state := time.Since(start), cmd.ProcessState
	if saysNo := strings.HasPrefix(args[0], "easylink") && state.ExitCode() == 1; err != nil && !saysNo {
		return sample{}, fmt.Errorf("git %s: %w\n%s", strings.Join(args, " "), err, &stderr)
	}
	// A find that does without its model would be timed as a fast one.
	if strings.Contains(stderr.String(), "without vectors") {
		return sample{}, errors.New(stderr.String())
	}
	peak := int64(state.SysUsage().(*syscall.Rusage).Maxrss) //nolint:unconvert // 32 bits on some systems
	if runtime.GOOS != "darwin" {
		peak *= 1024
	}
	return sample{wall, state.UserTime() + state.SystemTime(), peak}, nil
}

func (c clone) time(args ...string) (sample, error) { return c.git(nil, nil, args...) }

func (c clone) output(args ...string) (string, error) {
	var out strings.Builder
	_, err := c.git(nil, &out, args...)
	return out.String(), err
}

// trial makes one run of a command.
type trial func(run int) (sample, error)

// pair runs two commands in turns, each going first every other time.
func pair(runs int, trials [2]trial) (summaries [2]sample, err error) {
	var samples [2][]sample
	for run := range runs {
		for turn := range 2 {
			side := (run + turn) % 2
			one, err := trials[side](run)
			if err != nil {
				return summaries, err
			}
			samples[side] = append(samples[side], one)
		}
	}
	return [2]sample{summarize(samples[0]), summarize(samples[1])}, nil
}

// summarize gives the median times and the highest peak.
func summarize(samples []sample) (summary sample) {
	var wall, cpu []time.Duration
	for _, one := range samples {
		wall, cpu, summary.peak = append(wall, one.wall), append(cpu, one.cpu), max(summary.peak, one.peak)
	}
	summary.wall, summary.cpu = median(wall), median(cpu)
	return summary
}

func median(times []time.Duration) time.Duration {
	slices.Sort(times)
	return (times[(len(times)-1)/2] + times[len(times)/2]) / 2
}
