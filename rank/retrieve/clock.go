package retrieve

import (
	"slices"
	"time"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/issues"
)

const (
	clockSamples = 24
	// People resolve an issue a little after they commit its fix, and clocks drift.
	promptlyBefore, promptlyAfter = 20 * minute, 3 * minute
	leastVotes                    = 3
	widestZone                    = 14
)

// findSkew returns the whole hours, in seconds, by which the tracker's times run behind git's. An export
// with no time zone has that, and it shows in nearby issues whose fixes are on record.
func (run *Run) findSkew() (skew int64, known bool) {
	if !run.Resolved.Known || run.Resolved.WholeDay() {
		return 0, false
	}
	var votes [2*widestZone + 1]int
	samples, asked := 0, map[issues.Key]bool{}
	for _, n := range slices.Concat(run.Nearby.ResolvedNear, run.Nearby.Earlier[:min(len(run.Nearby.Earlier), 2*clockSamples)]) {
		// Further away, summer time may differ.
		if samples == clockSamples || votes[widestZone] >= leastVotes && votes[widestZone] == slices.Max(votes[:]) || asked[n.Key] || n.Resolved.Sub(run.Issue.Resolved).Abs() > 120*24*time.Hour {
			continue
		}
		asked[n.Key] = true
		fixes := run.Links.FixesOf(n.Issue)
		if len(fixes) == 0 {
			continue
		}
		samples++
		for zone := range votes {
			resolved := n.Resolved.Unix() + int64(zone-widestZone)*hour
			if slices.ContainsFunc(fixes, func(fix index.Pos) bool {
				return run.History.Time(fix) >= resolved-promptlyBefore && run.History.Time(fix) <= resolved+promptlyAfter
			}) {
				votes[zone]++
			}
		}
	}
	best := slices.Index(votes[:], slices.Max(votes[:]))
	if votes[best] < leastVotes+2*votes[widestZone] {
		return 0, votes[widestZone] >= leastVotes
	}
	return int64(best-widestZone) * hour, true
}

// TrackerTime puts a time of the issue on git's clock. One whose zone nothing tells is known only to the day.
func (run *Run) TrackerTime(t time.Time) Moment {
	m := MomentOf(t)
	if run.zoneUnknown && m.Known && !m.WholeDay() {
		m.From, m.To = m.From-widestZone*hour, m.To+(widestZone-2)*hour
	}
	return m.Plus(run.Skew)
}
