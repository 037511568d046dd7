package rank

import (
	"math"
	"sort"
)

var (
	creationMarks   = scale{-14 * day, -day, -2 * hour, -5 * minute, 5 * minute, hour, 8 * hour, 2 * day, 10 * day, 60 * day, year, 4 * year}
	resolutionMarks = scale{-120 * day, -14 * day, -2 * day, -8 * hour, -hour, -10 * minute, -minute, 2 * minute, 20 * minute, 3 * hour, day, 7 * day, 60 * day}
	dayMarks        = scale{-120 * day, -14 * day, -3 * day, -day, -6 * hour, 0, 6 * hour, day, 3 * day, 14 * day, 120 * day, 4 * year}
)

// distance is the feature of how far a candidate's time lies from a moment of the issue. Whole days have marks of their own.
func distance(name, event string, marks scale, of func(*ranking) moment, at func(*ranking, *candidate) int64) feature {
	return feature{
		name: name, width: len(marks) + len(dayMarks),
		measure: func(run *ranking, c *candidate, out inputs) {
			if m := of(run); m.wholeDay() {
				dayMarks.spread(out[len(marks):], m.until(at(run, c)))
			} else if m.known {
				marks.spread(out, m.until(at(run, c)))
			}
		},
		phrase: func(run *ranking, c *candidate) string {
			if event == "" {
				return ""
			}
			return of(run).describe(at(run, c), "the issue was "+event)
		},
	}
}

func creation(run *ranking) moment   { return run.created }
func resolution(run *ranking) moment { return run.resolved }

// closingTime is when a candidate, a twin or its merge came nearest to the resolution.
func closingTime(run *ranking, c *candidate) int64 {
	best := run.resolved.nearest(c.time, c.landed)
	for _, twin := range run.history.Twins(c.pos) {
		best = run.resolved.nearest(best, run.history.Time(twin))
	}
	return best
}

var timeFeatures = []feature{
	distance("created", "opened", creationMarks, creation, func(_ *ranking, c *candidate) int64 { return c.time }),
	distance("written", "", creationMarks, creation, func(_ *ranking, c *candidate) int64 { return c.Authored }),
	distance("resolved", "resolved", resolutionMarks, resolution, closingTime),
	{name: "closest", width: 3, withLead: true, measure: func(run *ranking, c *candidate, out inputs) {
		if run.resolved.known {
			closeness := func(t int64) float64 { return 2 - magnitude(math.Abs(run.resolved.until(t))/minute)/1.5 }
			out.set(closeness(closingTime(run, c)), closeness(c.time), closeness(c.landed))
		}
	}},
	{name: "turn after creation", width: 4, measure: func(run *ranking, c *candidate, out inputs) {
		if run.created.known {
			run.turn(c, run.created.from, c.time, out)
		}
	}},
	{name: "turn before resolution", width: 4, measure: func(run *ranking, c *candidate, out inputs) {
		if run.resolved.known {
			run.turn(c, c.time, run.resolved.to+minute, out)
		}
	}},
	{name: "lifetime", width: 4, measure: func(run *ranking, _ *candidate, out inputs) {
		out.set(indicator(!run.created.known), indicator(run.resolved.known))
		if run.created.known && run.resolved.known {
			out[2] = magnitude(float64(max(0, run.resolved.to-run.created.from)) / hour)
		}
		// The time of a bulk close says nothing of any fix.
		for _, other := range run.nearby.resolvedNear {
			out[3] += indicator(!run.resolved.wholeDay() && math.Abs(run.resolved.until(other.Resolved.Unix()+run.skew)) < 10*minute)
		}
		out[3] = 2 * magnitude(out[3])
	}},
}

// turn measures how many other commits came between two times, and how many of them by the candidate's author.
func (run *ranking) turn(c *candidate, from, to int64, out inputs) {
	if from > to {
		return
	}
	all, own := 0, 0
	for i := sort.Search(len(run.pool), func(i int) bool { return run.pool[i].time >= from }); i < len(run.pool) && run.pool[i].time <= to; i++ {
		if other := &run.pool[i]; other.pos != c.pos {
			if all++; other.author == c.author {
				own++
			}
		}
	}
	out.set(nearness(all), magnitude(all), nearness(own), magnitude(own))
}
