package rank

import (
	"slices"

	"github.com/git-easylink/git-easylink/internal/versions"
)

var versionFeatures = []feature{{
	name: "release", width: 6,
	measure: func(run *ranking, c *candidate, out inputs) {
		if len(run.fixVersions) == 0 {
			return
		}
		shipped := c.release().Version
		if len(shipped.Numbers) == 0 {
			out[0] = 1
			return
		}
		shipped = shipped.Release()
		out.set(0, indicator(shipsAsPlanned(run, c)),
			indicator(slices.ContainsFunc(run.fixVersions, func(n versions.Name) bool { return n.SameLine(shipped) })),
			indicator(shipped.Compare(run.fixVersions[0].Release()) < 0),
			indicator(shipped.Compare(run.fixVersions[len(run.fixVersions)-1].Release()) > 0),
			indicator(len(run.fixVersions) > 1))
	},
	phrase: func(run *ranking, c *candidate) string {
		if !shipsAsPlanned(run, c) {
			return ""
		}
		return "shipped in the issue's fix version"
	},
}, {
	name: "affected release", width: 4, always: true,
	measure: func(run *ranking, c *candidate, out inputs) {
		if afterFirst, afterLast, known := shipsAfterAffected(run, c); known {
			early := run.created.known && run.created.until(c.time) < -day
			out.set(2*indicator(!afterFirst), indicator(!afterLast), 2*indicator(afterLast && early), indicator(afterLast && !early))
		}
	},
	phrase: func(run *ranking, c *candidate) string {
		if _, afterLast, _ := shipsAfterAffected(run, c); !afterLast || !run.created.known || run.created.until(c.time) >= -day {
			return ""
		}
		if c.release().Text == "" {
			return "fixed before the report, but not in the affected release"
		}
		return "fixed before the report, in a release after the affected one"
	},
}}

// shipsAfterAffected compares a candidate's first release with the affected versions. One that has the fault cannot have the fix.
func shipsAfterAffected(run *ranking, c *candidate) (afterFirst, afterLast, known bool) {
	affected := run.affectedVersions
	if len(affected) == 0 {
		return false, false, false
	}
	shipped := c.release()
	if len(shipped.Numbers) == 0 {
		// It is unreleased, unless nothing here is released.
		known = shipped.Text == "" && run.documentOf(0).release().Text != ""
		return known, known, known
	}
	return shipped.Compare(affected[0].Version) > 0, shipped.Compare(affected[len(affected)-1].Version) > 0, true
}

func shipsAsPlanned(run *ranking, c *candidate) bool {
	shipped := c.release().Version
	return len(shipped.Numbers) > 0 && slices.ContainsFunc(run.fixVersions, func(n versions.Name) bool { return n.Release().Compare(shipped.Release()) == 0 })
}
