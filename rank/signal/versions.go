package signal

import (
	"slices"

	"github.com/git-easylink/git-easylink/internal/versions"
	"github.com/git-easylink/git-easylink/rank/learn"
)

var versionSignals = []signal{{
	name: "release", columns: "unreleased as_planned same_line earlier later several",
	measure: func(run *Evidence, c *Candidate, out values) {
		if len(run.FixVersions) == 0 {
			return
		}
		shipped := c.Release().Version
		if len(shipped.Numbers) == 0 {
			out[0] = 1
			return
		}
		shipped = shipped.Release()
		out.set(0, learn.Indicator(shipsAsPlanned(run, c)),
			learn.Indicator(slices.ContainsFunc(run.FixVersions, func(n versions.Name) bool { return n.SameLine(shipped) })),
			learn.Indicator(shipped.Compare(run.FixVersions[0].Release()) < 0),
			learn.Indicator(shipped.Compare(run.FixVersions[len(run.FixVersions)-1].Release()) > 0),
			learn.Indicator(len(run.FixVersions) > 1))
	},
	phrase: func(run *Evidence, c *Candidate) string {
		if !shipsAsPlanned(run, c) {
			return ""
		}
		return "shipped in the issue's fix version"
	},
}, {
	name: "affected_release", columns: "in_first in_last after_and_early after_and_later", always: true,
	measure: func(run *Evidence, c *Candidate, out values) {
		if afterFirst, afterLast, known := shipsAfterAffected(run, c); known {
			early := run.Created.Known && run.Created.Until(c.Time) < -day
			out.set(2*learn.Indicator(!afterFirst), learn.Indicator(!afterLast), 2*learn.Indicator(afterLast && early), learn.Indicator(afterLast && !early))
		}
	},
	phrase: func(run *Evidence, c *Candidate) string {
		if _, afterLast, _ := shipsAfterAffected(run, c); !afterLast || !run.Created.Known || run.Created.Until(c.Time) >= -day {
			return ""
		}
		if c.Release().Text == "" {
			return "fixed before the report, but not in the affected release"
		}
		return "fixed before the report, in a release after the affected one"
	},
}}

// shipsAfterAffected compares a candidate's first release with the affected versions. One that has the fault cannot have the fix.
func shipsAfterAffected(run *Evidence, c *Candidate) (afterFirst, afterLast, known bool) {
	affected := run.AffectedVersions
	if len(affected) == 0 {
		return false, false, false
	}
	shipped := c.Release()
	if len(shipped.Numbers) == 0 {
		// It is unreleased, unless nothing here is released.
		known = shipped.Text == "" && run.DocumentOf(0).Release().Text != ""
		return known, known, known
	}
	return shipped.Compare(affected[0].Version) > 0, shipped.Compare(affected[len(affected)-1].Version) > 0, true
}

func shipsAsPlanned(run *Evidence, c *Candidate) bool {
	shipped := c.Release().Version
	return len(shipped.Numbers) > 0 && slices.ContainsFunc(run.FixVersions, func(n versions.Name) bool { return n.Release().Compare(shipped.Release()) == 0 })
}
