//go:build unix

package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// BenchmarkHook times git with our hooks, with none, and with a post-commit hook that does nothing,
// which is the least that any hook costs. The three take turns, and each figure is the median of the turns.
func BenchmarkHook(b *testing.B) {
	for _, files := range []int{10, 1000, 10_000} {
		r := newRig(b, 101)
		var stream strings.Builder
		stream.WriteString("blob\nmark :1\ndata 0\ncommit refs/heads/main\ncommitter A <a@example.org> 1709283600 +0000\ndata 0\nfrom main^0\n")
		for i := range files {
			fmt.Fprintf(&stream, "M 100644 :1 src/%d/%d\n", i/50, i)
		}
		r.Pipe(stream.String(), "fast-import", "--quiet")
		r.Git("reset", "-q", "--hard")
		r.Git("config", "gc.auto", "0")
		for i := range 100 {
			r.Commit(fmt.Sprint("Change ", i), "src/0/0")
		}
		r.run("index")
		r.run("hook", "install")
		idle := b.TempDir()
		r.must(os.WriteFile(filepath.Join(idle, "post-commit"), []byte("#!/bin/sh\n"), 0o777))
		folders := []string{b.TempDir(), idle, filepath.Join(r.Dir, ".git", "hooks")}

		turns := func(b *testing.B, args ...string) (times [][3]float64) {
			for b.Loop() {
				var turn [3]float64
				for step := range folders {
					i := (step + len(times)) % len(folders)
					r.Now = r.Now.Add(time.Second)
					start := time.Now()
					r.Git(append([]string{"-c", "core.hooksPath=" + folders[i]}, args...)...)
					turn[i] = time.Since(start).Seconds() * 1000
					time.Sleep(100 * time.Millisecond) // for the hook to leave its request
					if i == 2 {
						r.settle(isWhole)
					}
				}
				times = append(times, turn)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(median(times, func(t [3]float64) float64 { return t[0] }), "ms-without")
			return times
		}
		b.Run(fmt.Sprintf("rebase/%d-files", files), func(b *testing.B) {
			times := turns(b, "rebase", "-q", "--force-rebase", "HEAD~100")
			b.ReportMetric(median(times, func(t [3]float64) float64 { return 100 * (t[1]/t[0] - 1) }), "%-added-by-any-hook")
			b.ReportMetric(median(times, func(t [3]float64) float64 { return 100 * (t[2]/t[0] - 1) }), "%-added")
		})
		b.Run(fmt.Sprintf("commit/%d-files", files), func(b *testing.B) {
			times := turns(b, "commit", "-q", "--allow-empty", "-m", "Change")
			b.ReportMetric(median(times, func(t [3]float64) float64 { return t[2] - t[0] }), "ms-added")
		})
	}
}

func median(turns [][3]float64, figure func([3]float64) float64) float64 {
	var figures []float64
	for _, turn := range turns {
		figures = append(figures, figure(turn))
	}
	slices.Sort(figures)
	return figures[len(figures)/2]
}
