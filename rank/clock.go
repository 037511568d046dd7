package rank

import (
	"slices"
	"time"

	"github.com/git-easylink/git-easylink/index"
)

const (
	clockWitnesses = 24
	// People resolve an issue a little after they commit its fix, and clocks drift.
	promptlyBefore, promptlyAfter = 20 * minute, 3 * minute
	widestZone                    = 14
)

// findSkew returns the whole hours, in seconds, by which the tracker's times run behind git's. An export
// with no time zone has that, and it shows in nearby issues whose fixes are on record.
func (in *inquiry) findSkew() int64 {
	if !in.resolved.known || in.resolved.wholeDay() {
		return 0
	}
	var votes [2*widestZone + 1]int
	witnesses, asked := 0, map[*neighbour]bool{}
	for _, n := range slices.Concat(in.neighbours.resolvedNear, in.neighbours.earlier[:min(len(in.neighbours.earlier), 2*clockWitnesses)]) {
		// Further away, summer time may differ.
		if witnesses == clockWitnesses || asked[n] || n.Resolved.Sub(in.Issue.Resolved).Abs() > 120*24*time.Hour {
			continue
		}
		asked[n] = true
		fixes := in.Links.FixesOf(n.Issue)
		if len(fixes) == 0 {
			continue
		}
		witnesses++
		for zone := range votes {
			resolved := n.Resolved.Unix() + int64(zone-widestZone)*hour
			if slices.ContainsFunc(fixes, func(fix index.Pos) bool {
				return in.history.Time(fix) >= resolved-promptlyBefore && in.history.Time(fix) <= resolved+promptlyAfter
			}) {
				votes[zone]++
			}
		}
	}
	best := slices.Index(votes[:], slices.Max(votes[:]))
	if votes[best] < 3+2*votes[widestZone] {
		return 0
	}
	return int64(best-widestZone) * hour
}
