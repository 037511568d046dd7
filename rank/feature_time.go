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
		measure: func(in *ranking, s *candidate, out inputs) {
			if m := of(in); m.wholeDay() {
				dayMarks.spread(out[len(marks):], m.until(at(in, s)))
			} else if m.known {
				marks.spread(out, m.until(at(in, s)))
			}
		},
		phrase: func(in *ranking, s *candidate) string {
			if event == "" {
				return ""
			}
			return of(in).describe(at(in, s), "the issue was "+event)
		},
	}
}

func creation(in *ranking) moment   { return in.created }
func resolution(in *ranking) moment { return in.resolved }

// closingTime is when a candidate, a twin or its merge came nearest to the resolution.
func closingTime(in *ranking, s *candidate) int64 {
	best := in.resolved.nearest(s.time, s.landed)
	for _, twin := range in.history.Twins(s.pos) {
		best = in.resolved.nearest(best, in.history.Time(twin))
	}
	return best
}

var timeFeatures = []feature{
	distance("created", "opened", creationMarks, creation, func(_ *ranking, s *candidate) int64 { return s.time }),
	distance("written", "", creationMarks, creation, func(_ *ranking, s *candidate) int64 { return s.Authored }),
	distance("resolved", "resolved", resolutionMarks, resolution, closingTime),
	{name: "closest", width: 3, withLead: true, measure: func(in *ranking, s *candidate, out inputs) {
		if in.resolved.known {
			closeness := func(t int64) float64 { return 2 - magnitude(math.Abs(in.resolved.until(t))/minute)/1.5 }
			out.set(closeness(closingTime(in, s)), closeness(s.time), closeness(s.landed))
		}
	}},
	{name: "turn after creation", width: 4, measure: func(in *ranking, s *candidate, out inputs) {
		if in.created.known {
			in.turn(s, in.created.from, s.time, out)
		}
	}},
	{name: "turn before resolution", width: 4, measure: func(in *ranking, s *candidate, out inputs) {
		if in.resolved.known {
			in.turn(s, s.time, in.resolved.to+minute, out)
		}
	}},
	{name: "lifetime", width: 4, measure: func(in *ranking, _ *candidate, out inputs) {
		out.set(indicator(!in.created.known), indicator(in.resolved.known))
		if in.created.known && in.resolved.known {
			out[2] = magnitude(float64(max(0, in.resolved.to-in.created.from)) / hour)
		}
		// The time of a bulk close says nothing of any fix.
		for _, other := range in.nearby.resolvedNear {
			out[3] += indicator(!in.resolved.wholeDay() && math.Abs(in.resolved.until(other.Resolved.Unix()+in.skew)) < 10*minute)
		}
		out[3] = 2 * magnitude(out[3])
	}},
}

// turn measures how many other commits came between two times, and how many of them by the candidate's author.
func (in *ranking) turn(s *candidate, from, to int64, out inputs) {
	if from > to {
		return
	}
	all, own := 0, 0
	for i := sort.Search(len(in.pool), func(i int) bool { return in.pool[i].time >= from }); i < len(in.pool) && in.pool[i].time <= to; i++ {
		if other := &in.pool[i]; other != s {
			if all++; other.author == s.author {
				own++
			}
		}
	}
	out.set(nearness(all), magnitude(all), nearness(own), magnitude(own))
}
