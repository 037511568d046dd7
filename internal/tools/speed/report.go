//go:build unix

package main

import (
	"fmt"
	"io"
	"log"
	"runtime"
	"text/tabwriter"
)

// report is a Markdown table of pairs, and notes below it.
type report struct{ rows, notes []string }

// compare times a command beside its peer. The target is the highest ratio allowed, or 0.
func (r *report) compare(name, peerName string, target float64, runs int, ours, peer trial) error {
	log.Printf("timing %s", name)
	result, err := pair(runs, [2]trial{ours, peer})
	if err != nil {
		return err
	}
	ratio, verdict := result[0].wall.Seconds()/result[1].wall.Seconds(), ""
	if target > 0 {
		if verdict = fmt.Sprintf("%g, met", target); ratio > target {
			verdict = fmt.Sprintf("%g, MISSED", target)
		}
	}
	r.rows = append(r.rows, fmt.Sprintf("| %s\t| %.3f s\t| %.3f s\t| %.0f MB\t| %s\t| %.3f s\t| %.3f s\t| %.2f\t| %s\t| %d\t|",
		name, result[0].wall.Seconds(), result[0].cpu.Seconds(), float64(result[0].peak)/1e6,
		peerName, result[1].wall.Seconds(), result[1].cpu.Seconds(), ratio, verdict, runs))
	return nil
}

func (r *report) note(format string, args ...any) {
	r.notes = append(r.notes, fmt.Sprintf(format, args...))
}

func (r *report) print(w io.Writer) {
	if len(r.rows) == 0 {
		return
	}
	table := tabwriter.NewWriter(w, 0, 0, 1, ' ', 0)
	fmt.Fprintln(table, "| command\t| time\t| CPU\t| peak\t| beside\t| time\t| CPU\t| ratio\t| target\t| runs\t|")
	fmt.Fprintln(table, "|---\t|--:\t|--:\t|--:\t|---\t|--:\t|--:\t|--:\t|---\t|--:\t|")
	for _, row := range r.rows {
		fmt.Fprintln(table, row)
	}
	_ = table.Flush()
	fmt.Fprintf(w, "\nMedian times and the highest peak, on %d cores of %s/%s.\n", runtime.NumCPU(), runtime.GOOS, runtime.GOARCH)
	for _, note := range r.notes {
		fmt.Fprintln(w, note)
	}
}
