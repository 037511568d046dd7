package export

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/text/unicode/norm"
)

// spelling is a date taken apart. Jira spells dates by each site's settings and
// each user's language, and a spreadsheet spells them again by its own.
type spelling struct {
	numbers  [3]int // year, month and day, in some order
	order    string // "" if the spelling does not tell
	hasClock bool
	clock    time.Duration
	zone     *time.Location // nil if none is named
}

// months has the names in the languages that Jira is most used in. Three letters or more of a name stand for it.
//
//nolint:misspell // other languages
var months = [12]string{
	"january januar janner janvier enero janeiro gennaio januari января январь stycznia",
	"february februar fevrier febrero fevereiro febbraio februari февраля февраль lutego",
	"march marz maerz mrz mars marzo marco maart mrt марта marca",
	"april avril abril aprile апреля апрель kwietnia",
	"may mai mayo maio maggio mei maj мая маи maja",
	"june juni juin junio junho giugno июня июнь czerwca",
	"july juli juillet julio julho luglio июля июль lipca",
	"august aout agosto augustus augusti августа sierpnia",
	"september septembre septiembre setembro settembre сентября сентябрь wrzesnia",
	"october oktober octobre octubre outubro ottobre октября октябрь pazdziernika",
	"november novembre noviembre novembro ноября ноябрь listopada",
	"december dezember decembre diciembre dezembro dicembre декабря декабрь grudnia",
}

const fillers = " mon tue tues wed thu thur thurs fri sat sun monday tuesday wednesday thursday friday saturday sunday " +
	"st nd rd th er at of de t um uhr a г "

func monthNamed(word string) (month int) {
	if at := slices.Index(strings.Fields("一月 二月 三月 四月 五月 六月 七月 八月 九月 十月 十一月 十二月"), word); at >= 0 {
		return at + 1
	}
	for at, names := range months {
		if len([]rune(word)) >= 3 && strings.Contains(" "+names, " "+word) {
			if month != 0 {
				return 0 // "jui" is June and July
			}
			month = at + 1
		}
	}
	return month
}

var datePatterns = sync.OnceValue(func() (p struct{ clock, parts, zoneName *regexp.Regexp }) {
	p.clock = regexp.MustCompile(`(?:(午前|上午|오전|午後|下午|오후) ?)?(\d{1,2}):(\d\d)(?::(\d\d(?:[.,]\d+)?))?` +
		`(?: ?(?:([ap])\.? ?m\b\.?|(午前|上午|오전|午後|下午|오후)))?(?: ?(z\b|utc|gmt)?(?: ?([+-]\d{1,2}):?(\d\d)?\b)?)?`)
	p.parts = regexp.MustCompile(`\d+|[\pL\pM]+`)
	p.zoneName = regexp.MustCompile(`^([a-z]{2,3}t|msk)$`)
	return p
})

func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}

// spell takes a date apart, and reports whether all of it was understood.
func spell(text string) (s spelling, ok bool) {
	const longest = 100
	if len(text) > longest {
		return s, false
	}
	text = strings.ToLower(strings.Join(strings.Fields(norm.NFKC.String(text)), " "))
	// JavaScript, and so Linear, follows the offset with the zone's name in brackets.
	if date, _, found := strings.Cut(text, " ("); found && strings.HasSuffix(text, ")") && (strings.Contains(date, "gmt+") || strings.Contains(date, "gmt-")) {
		text = date
	}
	if count, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64); err == nil {
		return spellCount(count)
	}
	if at := datePatterns().clock.FindStringIndex(text); at != nil {
		if !s.readClock(datePatterns().clock.FindStringSubmatch(text)) {
			return s, false
		}
		text = text[:at[0]] + " " + text[at[1]:]
	}
	var digits []string
	month, monthAt := 0, 0
	for _, part := range datePatterns().parts.FindAllString(text, -1) {
		switch word := fold(part); {
		case part[0] <= '9':
			digits = append(digits, part)
		case (part == "月" || part == "월") && len(digits) > 0:
			monthAt = len(digits) - 1
			month, digits = number(digits[monthAt]), digits[:monthAt]
		case strings.Contains(fillers, " "+word+" ") || strings.Contains("年日년일", part):
		case s.hasClock && monthNamed(word) == 0 && datePatterns().zoneName.MatchString(word): // "CST" or "IST" is in several places
		case month != 0 || monthNamed(word) == 0:
			return s, false
		default:
			month, monthAt = monthNamed(word), len(digits)
		}
	}
	if month != 0 {
		s.order = map[bool]string{true: "mdy", false: "dmy"}[monthAt == 0]
		digits = slices.Insert(digits, monthAt, strconv.Itoa(month))
	}
	if len(digits) != len(s.numbers) || monthAt > 1 {
		return s, false
	}
	if len(digits[0]) == len("2006") {
		s.order = "ymd"
	} else if s.order == "" && strings.Count(text, ".") >= 2 {
		s.order = "dmy" // nobody writes the month first with dots
	}
	for at := range digits {
		s.numbers[at] = number(digits[at])
	}
	return s, true
}

func (s *spelling) readClock(m []string) bool {
	hour, minute := number(m[2]), number(m[3])
	seconds, _ := time.ParseDuration(strings.Replace(m[4], ",", ".", 1) + "s")
	if half := cmp.Or(m[1], m[5], m[6]); half != "" && hour <= 12 {
		if hour %= 12; strings.Contains("p 午後 下午 오후", half) {
			hour += 12
		}
	}
	if offset := number(m[8])*60*60 + number(m[8][:min(1, len(m[8]))]+m[9])*60; m[7]+m[8] != "" {
		s.zone = time.FixedZone("", offset)
	}
	s.hasClock, s.clock = true, time.Duration(hour)*time.Hour+time.Duration(minute)*time.Minute+seconds
	return hour < 24 && minute < 60 && seconds <= time.Minute
}

// spellCount reads a date that is one number: a spreadsheet's days, 20240321, or Unix seconds or milliseconds.
func spellCount(count float64) (spelling, bool) {
	const day, unixEpoch = 24 * 60 * 60, 25569
	s := spelling{order: "ymd"}
	var at time.Time
	switch {
	case count >= unixEpoch && count < 80_000:
		at = time.Unix(int64((count-unixEpoch)*day+0.5), 0)
	case count > 1900_00_00 && count < 2200_00_00:
		s.numbers = [3]int{int(count) / 10000, int(count) / 100 % 100, int(count) % 100}
		return s, true
	case count > 1e8 && count < 1e10:
		at, s.zone = time.UnixMilli(int64(count*1000)), time.UTC
	case count > 1e11 && count < 1e13:
		at, s.zone = time.UnixMilli(int64(count)), time.UTC
	default:
		return s, false
	}
	at = at.UTC()
	s.numbers, s.clock = [3]int{at.Year(), int(at.Month()), at.Day()}, at.Sub(at.Truncate(24*time.Hour))
	s.hasClock = s.clock != 0 || s.zone != nil
	return s, true
}

// in returns the time, with the numbers in the spelling's own order or else the given one, and whether there is such a day.
func (s spelling) in(order string) (time.Time, bool) {
	order = cmp.Or(s.order, order)
	part := func(letter byte) int { return s.numbers[strings.IndexByte(order, letter)] }
	year, month, day := part('y'), time.Month(part('m')), part('d')
	if year < 69 {
		year += 2000
	} else if year < 100 {
		year += 1900
	}
	noon := time.Date(year, month, day, 12, 0, 0, 0, time.UTC)
	at := time.Date(year, month, day, 0, 0, int(s.clock/time.Second), int((s.clock % time.Second).Truncate(time.Millisecond)), s.zone)
	return at.UTC(), isPlausible(at) && noon.Month() == month && noon.Day() == day
}

func isPlausible(at time.Time) bool { return at.UTC().Year() >= 1900 && at.UTC().Year() <= 9999 }
