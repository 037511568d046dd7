package rank

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/git-easylink/git-easylink/internal/model/learn"
)

// signal is one piece of evidence about a suspect.
//
// A stored model knows its inputs by the signal's name and their place in it.
// So add inputs at the end, and rename a signal whose inputs change their meaning.
type signal struct {
	name    string
	width   int
	measure func(in *inquiry, s *suspect, out inputs) // leaves zeros for what is absent or unknown
	// contested adds an input: how far the first one is above or below the best other suspect's.
	contested bool
	phrase    func(in *inquiry, s *suspect) string // why it speaks for the suspect; may be nil or give ""

	group string
	start int // in a row
}

type inputs []float64

func (out inputs) set(values ...float64) { copy(out, values) }

func (s *signal) end() int { return s.start + s.width + int(truth(s.contested)) }

type signalGroup struct {
	name    string
	signals []signal
}

var signalGroups = []signalGroup{
	{"time", timeSignals}, {"people", peopleSignals}, {"words", wordSignals}, {"paths", pathSignals},
	{"vectors", meaningSignals}, {"versions", versionSignals}, {"links", linkSignals}, {"rivals", rivalSignals},
	{"number", numberSignals}, {"shape", shapeSignals},
}

// Groups names the kinds of evidence that Fused weighs.
func Groups() (names []string) {
	for _, group := range signalGroups {
		names = append(names, group.name)
	}
	return names
}

// signals lies end to end in a row, after the bias. The judge's inputs follow.
var signals, signalInputs = layOut()

func layOut() (all []signal, names []string) {
	names = []string{"bias"}
	for _, group := range signalGroups {
		for _, s := range group.signals {
			s.group, s.start = group.name, len(names)
			for i := range s.width {
				names = append(names, fmt.Sprint(s.name, " ", i+1))
			}
			if s.contested {
				names = append(names, s.name+" lead")
			}
			all = append(all, s)
		}
	}
	return all, names
}

// measure gives each shortlisted suspect its row.
func (in *inquiry) measure() {
	dense := make([]inputs, len(in.shortlist))
	for i, s := range in.shortlist {
		dense[i] = make(inputs, len(signalInputs))
		dense[i][0] = 1
		for _, signal := range signals {
			signal.measure(in, s, dense[i][signal.start:][:signal.width])
		}
	}
	for _, signal := range signals {
		if signal.contested {
			contest(dense, signal.start, signal.end()-1)
		}
	}
	for i, s := range in.shortlist {
		s.row = slices.Clone(appendCells(make(learn.Row, 0, 256), 0, dense[i]))
	}
}

func contest(rows []inputs, value, lead int) {
	var best, second float64
	for _, row := range rows {
		best, second = max(best, row[value]), max(second, min(best, row[value]))
	}
	for _, row := range rows {
		if row[lead] = row[value] - best; row[value] == best {
			row[lead] = best - second
		}
	}
}

func appendCells(row learn.Row, start int, values inputs) learn.Row {
	for i, value := range values {
		if value != 0 {
			row = append(row, learn.Cell{Input: int32(start + i), Value: float32(value)})
		}
	}
	return row
}

// scale spreads a number over the inputs of its two nearest marks, so that a model can learn a curve of any shape.
type scale []float64

func (marks scale) spread(out inputs, x float64) {
	switch above, _ := slices.BinarySearch(marks, x); above {
	case 0:
		out[0] = 1
	case len(marks):
		out[above-1] = 1
	default:
		low, high := math.Asinh(marks[above-1]/hour), math.Asinh(marks[above]/hour)
		out[above] = (math.Asinh(x/hour) - low) / (high - low)
		out[above-1] = 1 - out[above]
	}
}

// magnitude brings a count of up to some thousands to about 0 to 2.
func magnitude[N int | float64](count N) float64 { return math.Log1p(float64(count)) / 4 }

// nearness is 1 for none in between, and falls quickly.
func nearness(between int) float64 { return 1 / float64(1+between) }

const (
	mostReasons   = 4
	weakestReason = 0.3 // in log odds
)

// reasons names the signals without which a suspect would score the lower, the weightiest first.
func (in *inquiry) reasons(s *suspect) []string {
	type reason struct {
		phrase string
		worth  float64
	}
	var found []reason
	score := in.model.scorer.Score(s.row)
	for _, signal := range signals {
		if signal.phrase == nil {
			continue
		}
		without := slices.DeleteFunc(slices.Clone(s.row), func(c learn.Cell) bool {
			return int(c.Input) >= signal.start && int(c.Input) < signal.end()
		})
		if worth := score - in.model.scorer.Score(without); worth >= weakestReason {
			found = append(found, reason{signal.phrase(in, s), worth})
		}
	}
	slices.SortStableFunc(found, func(a, b reason) int { return cmp.Compare(b.worth, a.worth) })
	phrases := []string{}
	for _, r := range found {
		if r.phrase != "" && len(phrases) < mostReasons && !slices.Contains(phrases, r.phrase) {
			phrases = append(phrases, r.phrase)
		}
	}
	return phrases
}
