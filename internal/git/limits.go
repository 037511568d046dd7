package git

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// Range reads revisions as git log does, such as "v1..v2", "a...b" or "main ^v1". It returns the commits
// whose ancestors are meant, and those whose ancestors are left out.
func (r *Repo) Range(ctx context.Context, revisions string) (included, excluded []string, err error) {
	parse := func(words ...string) ([]string, error) {
		out, err := r.Output(ctx, append(append([]string{"rev-parse"}, words...), "--")...)
		return strings.Fields(strings.TrimSuffix(string(out), "--\n")), err
	}
	var ids []string
	if words := revisionWord.FindAllString(revisions, -1); !strings.Contains(" "+strings.Join(words, " "), " -") {
		ids, err = parse(words...)
	}
	for i := range ids {
		ids[i] += "^{commit}" // a tag is an object of its own
	}
	if err == nil && len(ids) > 0 {
		ids, err = parse(ids...)
	}
	if err != nil || len(ids) == 0 {
		return nil, nil, cmp.Or(ctx.Err(), fmt.Errorf("%q is not a range of commits here, such as v1.0..main; check the spelling, or run git fetch", revisions))
	}
	for _, id := range ids {
		if id, out := strings.CutPrefix(id, "^"); out {
			excluded = append(excluded, id)
		} else {
			included = append(included, id)
		}
	}
	return included, excluded, nil
}

// revisionWord keeps the spaces of main@{2 days ago}.
var revisionWord = regexp.MustCompile(`(?:\{[^}]*\}|\S)+`)

// Date reads a date as git log does, such as "2024-03-01" or "2 weeks ago", and returns the first and the last
// second that it may mean. They differ for a bare day, month or year, which git would complete from the clock.
func (r *Repo) Date(ctx context.Context, text string) (first, last time.Time, err error) {
	text = strings.TrimSpace(text)
	notADate := fmt.Errorf("%q is not a date; write one such as 2024-03-01, \"2024-03-01 14:00\" or \"2 weeks ago\"", text)
	for layout, length := range map[string][3]int{"2006": {1, 0, 0}, "2006-1": {0, 1, 0}, "2006-1-2": {0, 0, 1}} {
		if first, err := time.ParseInLocation(layout, text, time.Local); err == nil {
			return first, first.AddDate(length[0], length[1], length[2]).Add(-time.Second), nil
		}
	}
	// git passes over what it does not understand, and then means now.
	if _, err := time.Parse("2006-1-2", isoDay.FindString(text)); err != nil && isoDay.MatchString(text) || !isDateText(text) {
		return first, last, notADate
	}
	out, err := r.Output(ctx, "rev-parse", "--since="+text)
	if err != nil {
		return first, last, err
	}
	seconds, err := strconv.ParseInt(strings.TrimSpace(strings.TrimPrefix(string(out), "--max-age=")), 10, 64)
	if first = time.Unix(seconds, 0); err != nil {
		return first, last, notADate
	}
	return first, first, nil
}

var isoDay = regexp.MustCompile(`^\d{4}-\d+(-\d+)?`)

// The words that git knows in a date: those that say when, of which three letters are enough, and the others.
const (
	calendarWords = `january february march april may june july august september october november december
		sundays mondays tuesdays wednesdays thursdays fridays saturdays`
	timeWords  = "second minute hour day week month year yesterday today now noon midnight tea never am pm"
	otherWords = `ago last at of on the st nd rd th t z one two three four five six seven eight nine ten
		utc gmt wet bst cet met mewt mest cest mesz eet eest ast adt est edt cst cdt mst mdt pst pdt hst hdt jst nzst nzdt`
)

var (
	letters     = regexp.MustCompile(`\pL+`)
	numericTime = regexp.MustCompile(`\b\d{4}[-/.][01]?\d[-/.][0-3]?\d\b|\b[0-3]?\d[-/.][0-3]?\d[-/.]\d\d|\d:\d\d|\d{8}`)
)

func isDateText(text string) bool {
	saysWhen := numericTime.MatchString(text)
	for _, word := range letters.FindAllString(strings.ToLower(text), -1) {
		starts := func(words, start string) bool {
			return strings.Contains(" "+strings.Join(strings.Fields(words), " ")+" ", " "+start)
		}
		switch {
		case len(word) >= 3 && starts(calendarWords, word), starts(timeWords, strings.TrimSuffix(word, "s")+" "):
			saysWhen = true
		case !starts(otherWords, word+" "):
			return false
		}
	}
	return saysWhen
}
