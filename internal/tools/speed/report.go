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

// comparison is a command and its peer.
type comparison struct {
	name, peerName string
	ours, peer     trial
	runs           int
	target         float64 // the highest ratio of their times, or 0
	memory         float64 // the highest peak of ours, in bytes, or 0
}

func (r *report) compare(all ...comparison) error {
	for _, c := range all {
		log.Printf("timing %s", c.name)
		result, err := pair(c.runs, [2]trial{c.ours, c.peer})
		if err != nil {
			return err
		}
		ours, peer := result[0], result[1]
		ratio, peak := ours.wall.Seconds()/peer.wall.Seconds(), float64(ours.peak)/1e6
		r.rows = append(r.rows, fmt.Sprintf("| %s\t| %.3f s\t| %.3f s\t| %s\t| %.3f s\t| %.3f s\t| %.2f\t| %s\t| %.0f\t| %s\t| %d\t|",
			c.name, ours.wall.Seconds(), ours.cpu.Seconds(), c.peerName, peer.wall.Seconds(), peer.cpu.Seconds(),
			ratio, verdict(ratio, c.target), peak, verdict(peak, c.memory/1e6), c.runs))
	}
	return nil
}

// verdict says whether a figure is within its target, if it has one.
func verdict(figure, target float64) string {
	switch {
	case target == 0:
		return ""
	case figure > target:
		return fmt.Sprintf("%.4g, MISSED", target)
	}
	return fmt.Sprintf("%.4g, met", target)
}

func (r *report) note(format string, args ...any) {
	r.notes = append(r.notes, fmt.Sprintf(format, args...))
}

func (r *report) print(w io.Writer) {
	if len(r.rows)+len(r.notes) == 0 {
		return
	}
	table := tabwriter.NewWriter(w, 0, 0, 1, ' ', 0)
	fmt.Fprintln(table, "| command\t| time\t| CPU\t| beside\t| time\t| CPU\t| ratio\t| target\t| peak MB\t| target\t| runs\t|")
	fmt.Fprintln(table, "|---\t|--:\t|--:\t|---\t|--:\t|--:\t|--:\t|---\t|--:\t|---\t|--:\t|")
	for _, row := range r.rows {
		fmt.Fprintln(table, row)
	}
	_ = table.Flush()
	fmt.Fprintf(w, "\nMedian times and the highest peak, on %d cores of %s/%s.\n", runtime.NumCPU(), runtime.GOOS, runtime.GOARCH)
	for _, note := range r.notes {
		fmt.Fprintln(w, note)
	}
}
