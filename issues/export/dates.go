package export

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/git-easylink/git-easylink/issues"
)

// fieldOf names the place of an issue's dates in JSON or XML.
func fieldOf(issue *issues.Issue) func(at int) string {
	return func(at int) string {
		return fmt.Sprintf("%s, field %q", issue.Key, []string{"created", "updated", "resolved"}[at])
	}
}

// dateReader reads the dates of one file. Whether 01/02/2024 is in January may
// show only in a later row, so such dates wait until the file has been read.
type dateReader struct {
	order    string // as the user gave it
	zone     *time.Location
	inUTC    bool // whatever the zone, as the product that wrote the file has all times so
	isGuess  bool // the zone is this machine's, for want of the user's word
	zoneless bool // some time of day named no zone
	dayOnly  bool // the last date may be up to a day off

	shown    string // the order that the file's dates have shown
	shownBy  string
	waiting  []waitingDate
	optional []waitingDate
}

type waitingDate struct {
	target *time.Time
	date   spelling
	place  string
}

// readAll reads an issue's dates of creation, update and resolution.
func (d *dateReader) readAll(issue *issues.Issue, place func(at int) string, texts ...string) error {
	for at, target := range []*time.Time{&issue.Created, &issue.Updated, &issue.Resolved} {
		d.dayOnly = false
		if err := d.read(target, texts[at], func() string { return place(at) }); err != nil {
			return err
		}
		issue.DayOnly = issue.DayOnly || d.dayOnly && target != &issue.Updated
	}
	return nil
}

// read sets target, now or in settle. Errors begin with the place.
func (d *dateReader) read(target *time.Time, text string, place func() string) error {
	text = strings.TrimSpace(text)
	if at, err := time.Parse(time.RFC3339, text); err == nil && (at.IsZero() || isPlausible(at)) { // gh writes the zero time for none
		*target = at.UTC()
		return nil
	}
	if isNoDate(text) {
		return nil
	}
	where := fmt.Sprintf("%s: %.60q", place(), text)
	date, ok := spell(text)
	if date.zone == nil && d.inUTC {
		date.zone = time.UTC
	}
	d.zoneless = d.zoneless || date.zone == nil && date.hasClock
	d.dayOnly = !date.hasClock || date.zone == nil && d.isGuess
	if date.zone == nil {
		date.zone = d.zone
	}
	if !ok || date.order != "" || d.order != "" {
		return date.set(target, ok, d.order, where)
	}
	dayFirst, dayOK := date.in("dmy")
	monthFirst, monthOK := date.in("mdy")
	if dayOK && monthOK && !dayFirst.Equal(monthFirst) {
		d.waiting = append(d.waiting, waitingDate{target, date, where})
		return nil
	}
	order := map[bool]string{true: "dmy", false: "mdy"}[dayOK]
	if dayOK != monthOK {
		if d.shown != "" && d.shown != order {
			return fmt.Errorf("%s has day and month the other way round from %s; spell all dates alike", where, d.shownBy)
		}
		d.shown, d.shownBy = order, where
	}
	return date.set(target, true, order, where)
}

func isNoDate(text string) bool {
	return slices.Contains([]string{"", "-", "n/a", "na", "none", "null", "nat"}, strings.ToLower(text))
}

// readOptional is read for a date that the issue can do without, such as a comment's. One that cannot be read stays zero.
func (d *dateReader) readOptional(target *time.Time, text string) {
	if at, err := time.Parse(time.RFC3339, text); err == nil && isPlausible(at) {
		*target = at.UTC().Truncate(time.Millisecond)
	} else if date, ok := spell(strings.TrimSpace(text)); ok {
		date.zone = cmp.Or(date.zone, d.zone)
		d.optional = append(d.optional, waitingDate{target: target, date: date})
	}
}

// settle reads the dates that were waiting.
func (d *dateReader) settle() error {
	for _, w := range d.waiting {
		if d.shown == "" {
			return fmt.Errorf("%s could have the day or the month first; say which with --date-order dmy or --date-order mdy", w.place)
		}
		if err := w.date.set(w.target, true, d.shown, w.place); err != nil {
			return err
		}
	}
	for _, w := range d.optional {
		dayFirst, dayOK := w.date.in(cmp.Or(d.order, d.shown, "dmy"))
		monthFirst, monthOK := w.date.in(cmp.Or(d.order, d.shown, "mdy"))
		if dayOK && (!monthOK || dayFirst.Equal(monthFirst)) {
			*w.target = dayFirst
		} else if monthOK && !dayOK {
			*w.target = monthFirst
		}
	}
	return nil
}

func (s spelling) set(target *time.Time, ok bool, order, where string) error {
	if ok {
		*target, ok = s.in(order)
	}
	if !ok {
		return fmt.Errorf("%s is not a date; write it as 2024-03-21 15:04", where)
	}
	return nil
}
