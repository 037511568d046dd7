package rank

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/git-easylink/git-easylink/internal/model/learn"
)

// feature is one piece of evidence about a candidate.
//
// A stored model knows its inputs by the feature's name and their place in it.
// So add inputs at the end, and rename a feature whose inputs change their meaning.
type feature struct {
	name    string
	width   int
	measure func(in *ranking, s *candidate, out inputs) // leaves zeros for what is absent or unknown
	// withLead adds an input: how far the first one is above or below the best other candidate's.
	withLead bool
	phrase   func(in *ranking, s *candidate) string // why it speaks for the candidate; may be nil or give ""

	group string
	start int // in a row
}

type inputs []float64

func (out inputs) set(values ...float64) { copy(out, values) }

func (s *feature) end() int { return s.start + s.width + int(indicator(s.withLead)) }

type featureGroup struct {
	name     string
	features []feature
}

var featureGroups = []featureGroup{
	{"time", timeFeatures}, {"people", peopleFeatures}, {"words", wordFeatures}, {"paths", pathFeatures},
	{"vectors", meaningFeatures}, {"versions", versionFeatures}, {"links", linkFeatures}, {"rivals", rivalFeatures},
	{"number", numberFeatures}, {"shape", shapeFeatures},
}

// Groups names the kinds of evidence that Fused weighs.
func Groups() (names []string) {
	for _, group := range featureGroups {
		names = append(names, group.name)
	}
	return names
}

// features lies end to end in a row, after the bias. The calibrator's inputs follow.
var features, featureInputs = layOut()

func layOut() (all []feature, names []string) {
	names = []string{"bias"}
	for _, group := range featureGroups {
		for _, s := range group.features {
			s.group, s.start = group.name, len(names)
			for i := range s.width {
				names = append(names, fmt.Sprint(s.name, " ", i+1))
			}
			if s.withLead {
				names = append(names, s.name+" lead")
			}
			all = append(all, s)
		}
	}
	return all, names
}

// measure gives each shortlisted candidate its row.
func (in *ranking) measure() {
	dense := make([]inputs, len(in.shortlist))
	for i, s := range in.shortlist {
		dense[i] = make(inputs, len(featureInputs))
		dense[i][0] = 1
		for _, feature := range features {
			feature.measure(in, s, dense[i][feature.start:][:feature.width])
		}
	}
	for _, feature := range features {
		if feature.withLead {
			addLead(dense, feature.start, feature.end()-1)
		}
	}
	for i, s := range in.shortlist {
		s.row = slices.Clone(appendCells(make(learn.Row, 0, 256), 0, dense[i]))
	}
}

func addLead(rows []inputs, value, lead int) {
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

// reasons names the features without which a candidate would score the lower, the weightiest first.
func (in *ranking) reasons(s *candidate) []string {
	type reason struct {
		phrase string
		worth  float64
	}
	var found []reason
	score := in.model.scorer.Score(s.row)
	for _, feature := range features {
		if feature.phrase == nil {
			continue
		}
		without := slices.DeleteFunc(slices.Clone(s.row), func(c learn.Cell) bool {
			return int(c.Input) >= feature.start && int(c.Input) < feature.end()
		})
		if worth := score - in.model.scorer.Score(without); worth >= weakestReason {
			found = append(found, reason{feature.phrase(in, s), worth})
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
