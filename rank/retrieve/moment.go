package retrieve

import (
	"fmt"
	"math"
	"time"
)

// Moment is a time that a tracker gave.
type Moment struct {
	Known    bool
	From, To int64 // a day apart where only the date is known
}

func MomentOf(t time.Time) Moment {
	if t.IsZero() {
		return Moment{}
	}
	m := Moment{Known: true, From: t.Unix(), To: t.Unix()}
	if h, min, s := t.Clock(); h+min+s == 0 {
		m.To += day
	}
	return m
}

func (m Moment) WholeDay() bool { return m.To > m.From }

// Until is the seconds from the moment to a time: negative for an earlier one, and zero within the moment.
func (m Moment) Until(unix int64) float64 { return float64(max(unix-m.To, 0) + min(unix-m.From, 0)) }

// Nearest returns the time that is nearest to the moment.
func (m Moment) Nearest(times ...int64) int64 {
	best := times[0]
	for _, t := range times {
		if math.Abs(m.Until(t)) < math.Abs(m.Until(best)) {
			best = t
		}
	}
	return best
}

func (m Moment) Plus(seconds int64) Moment { return Moment{m.Known, m.From + seconds, m.To + seconds} }

// Describe gives, for instance, "4 minutes before " and the event.
func (m Moment) Describe(unix int64, event string) string {
	seconds, side := m.Until(unix), "after"
	if seconds < 0 {
		seconds, side = -seconds, "before"
	}
	switch {
	case m.WholeDay() && seconds == 0:
		return "on the day that " + event
	case m.WholeDay():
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
