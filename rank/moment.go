package rank

import (
	"fmt"
	"math"
	"time"
)

// moment is a time that a tracker gave.
type moment struct {
	known    bool
	from, to int64 // a day apart where only the date is known
}

func momentOf(t time.Time) moment {
	if t.IsZero() {
		return moment{}
	}
	m := moment{known: true, from: t.Unix(), to: t.Unix()}
	if h, min, s := t.Clock(); h+min+s == 0 {
		m.to += day
	}
	return m
}

func (m moment) wholeDay() bool { return m.to > m.from }

// until is the seconds from the moment to a time: negative for an earlier one, and zero within the moment.
func (m moment) until(unix int64) float64 { return float64(max(unix-m.to, 0) + min(unix-m.from, 0)) }

// nearest returns the time that is nearest to the moment.
func (m moment) nearest(times ...int64) int64 {
	best := times[0]
	for _, t := range times {
		if math.Abs(m.until(t)) < math.Abs(m.until(best)) {
			best = t
		}
	}
	return best
}

func (m moment) plus(seconds int64) moment { return moment{m.known, m.from + seconds, m.to + seconds} }

// describe gives, for instance, "4 minutes before " and the event.
func (m moment) describe(unix int64, event string) string {
	seconds, side := m.until(unix), "after"
	if seconds < 0 {
		seconds, side = -seconds, "before"
	}
	switch {
	case m.wholeDay() && seconds == 0:
		return "on the day that " + event
	case m.wholeDay():
		seconds = math.Ceil(seconds/day) * day
	case seconds < minute:
		return "in the minute that " + event
	}
	count, unit := seconds/minute, "minute"
	switch {
	case seconds >= 60*day:
		count, unit = seconds/(30*day), "month"
	case seconds >= day:
		count, unit = seconds/day, "day"
	case seconds >= hour:
		count, unit = seconds/hour, "hour"
	}
	if count = math.Round(count); count > 1 {
		unit += "s"
	}
	return fmt.Sprintf("%.0f %s %s %s", count, unit, side, event)
}
