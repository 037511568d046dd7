package signal

import (
	"math"
	"slices"
	"sort"

	"github.com/git-easylink/git-easylink/rank/learn"
	"github.com/git-easylink/git-easylink/rank/retrieve"
)

var (
	creationMarks   = scale{-14 * day, -day, -2 * hour, -5 * minute, 5 * minute, hour, 8 * hour, 2 * day, 10 * day, 60 * day, year, 4 * year}
	resolutionMarks = scale{-120 * day, -14 * day, -2 * day, -8 * hour, -hour, -10 * minute, -minute, 2 * minute, 20 * minute, 3 * hour, day, 7 * day, 60 * day}
	dayMarks        = scale{-120 * day, -14 * day, -3 * day, -day, -6 * hour, 0, 6 * hour, day, 3 * day, 14 * day, 120 * day, 4 * year}
)

// distance is the signal of how far a candidate's time lies from a moment of the issue. Whole days have marks of their own.
func distance(name, event string, marks scale, of func(*Evidence) retrieve.Moment, at func(*Evidence, *Candidate) int64) signal {
	return signal{
		name: name, columns: marks.columns("at") + dayMarks.columns("day"),
		measure: func(run *Evidence, c *Candidate, out values) {
			if m := of(run); m.WholeDay() {
				dayMarks.spread(out[len(marks):], m.Until(at(run, c)))
			} else if m.Known {
				marks.spread(out, m.Until(at(run, c)))
			}
		},
		phrase: func(run *Evidence, c *Candidate) string {
			if event == "" {
				return ""
			}
			return of(run).Describe(at(run, c), "the issue was "+event)
		},
	}
}

func creation(run *Evidence) retrieve.Moment   { return run.Created }
func resolution(run *Evidence) retrieve.Moment { return run.Resolved }

func reachedAt(_ *Evidence, c *Candidate) int64 { return c.Reached }

// closingTime is when a candidate, a twin or a merge of it came nearest to the resolution.
func closingTime(run *Evidence, c *Candidate) int64 {
	best := run.Resolved.Nearest(c.Time, c.Landed, c.Reached)
	for _, twin := range run.History.Twins(c.Pos) {
		best = run.Resolved.Nearest(best, run.History.Time(twin))
	}
	return best
}

var timeSignals = []signal{
	distance("created", "opened", creationMarks, creation, func(_ *Evidence, c *Candidate) int64 { return c.Time }),
	distance("written", "", creationMarks, creation, func(_ *Evidence, c *Candidate) int64 { return c.Authored }),
	distance("resolved", "resolved", resolutionMarks, resolution, closingTime),
	{name: "closest", columns: "any committed merged", withLead: true, measure: func(run *Evidence, c *Candidate, out values) {
		if run.Resolved.Known {
			closeness := func(t int64) float64 { return 2 - learn.Magnitude(math.Abs(run.Resolved.Until(t))/minute)/1.5 }
			out.set(closeness(closingTime(run, c)), closeness(c.Time), closeness(c.Landed))
		}
	}},
	{name: "turn_after_creation", columns: "next commits authors_next authors_commits", measure: func(run *Evidence, c *Candidate, out values) {
		if run.Created.Known {
			run.turn(c, run.Created.From, c.Time, out)
		}
	}},
	{name: "turn_before_resolution", columns: "last commits authors_last authors_commits", measure: func(run *Evidence, c *Candidate, out values) {
		if run.Resolved.Known {
			run.turn(c, c.Time, run.Resolved.To+minute, out)
		}
	}},
	distance("reached_since_creation", "", creationMarks, creation, reachedAt),
	distance("reached_since_resolution", "", resolutionMarks, resolution, reachedAt),
	{name: "landing_before_resolution", columns: "last landings", measure: func(run *Evidence, c *Candidate, out values) {
		if closed := run.Resolved.To + minute; run.Resolved.Known && c.Reached <= closed {
			from, _ := slices.BinarySearch(run.Landings, c.Reached+1)
			to, _ := slices.BinarySearch(run.Landings, closed+1)
			out.set(2*learn.Nearness(to-from), learn.Magnitude(to-from))
		}
	}},
	{name: "review", columns: "length", measure: func(_ *Evidence, c *Candidate, out values) {
		out.set(learn.Magnitude(float64(max(0, c.Reached-c.Authored)) / hour))
	}},
	{name: "lifetime", columns: "undated resolved length bulk_close", measure: func(run *Evidence, _ *Candidate, out values) {
		out.set(learn.Indicator(!run.Created.Known), learn.Indicator(run.Resolved.Known))
		if run.Created.Known && run.Resolved.Known {
			out[2] = learn.Magnitude(float64(max(0, run.Resolved.To-run.Created.From)) / hour)
		}
		// The time of a bulk close says nothing of any fix.
		for _, other := range run.Nearby.ResolvedNear {
			out[3] += learn.Indicator(!run.Resolved.WholeDay() && math.Abs(run.Resolved.Until(other.Resolved.Unix()+run.Skew)) < 10*minute)
		}
		out[3] = 2 * learn.Magnitude(out[3])
	}},
}

// turn measures how many other commits came between two times, and how many of them by the candidate's author.
func (run *Evidence) turn(c *Candidate, from, to int64, out values) {
	if from > to {
		return
	}
	all, own := 0, 0
	for i := sort.Search(len(run.InTime), func(i int) bool { return run.InTime[i].Time >= from }); i < len(run.InTime) && run.InTime[i].Time <= to; i++ {
		if other := &run.InTime[i]; other.Pos != c.Pos {
			if all++; other.AuthorTerm == c.AuthorTerm {
				own++
			}
		}
	}
	out.set(learn.Nearness(all), learn.Magnitude(all), learn.Nearness(own), learn.Magnitude(own))
}
