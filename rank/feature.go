package rank

import (
	"fmt"
	"math"
	"slices"

	"github.com/git-easylink/git-easylink/rank/learn"
)

// feature is one piece of evidence about a candidate.
//
// A stored model knows its inputs by the feature's name and their place in it.
// So add inputs at the end, and rename a feature whose inputs change their meaning.
type feature struct {
	name    string
	width   int
	measure func(run *ranking, s *candidate, out inputs) // leaves zeros for what is absent or unknown
	// withLead adds an input: how far the first one is above or below the best other candidate's.
	withLead bool
	phrase   func(run *ranking, s *candidate) string // why it speaks for the candidate; may be nil or give ""
	always   bool                                    // its phrase is a reason whatever its weight, since a person can check it at once
	costly   bool                                    // it is measured for the contenders alone
	ofIssue  func(*ranking, *issueMatch, inputs)     // if set, it also says how alike another issue is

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

// The groups with costly features come last.
var featureGroups = []featureGroup{
	{"time", timeFeatures}, {"people", peopleFeatures}, {"words", wordFeatures}, {"paths", pathFeatures},
	{"versions", versionFeatures}, {"links", linkFeatures}, {"rivals", rivalFeatures}, {"number", numberFeatures}, {"shape", shapeFeatures},
	{"history", historyFeatures}, {"issues", issueFeatures}, {"pointers", pointerFeatures}, {"comments", commentFeatures},
	{"diffs", diffFeatures}, {"vectors", vectorFeatures},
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

// measure gives each shortlisted candidate its row, but for the costly features.
func (run *ranking) measure() {
	run.extendRows(run.shortlist, func(f *feature) bool { return !f.costly })
}

// extendRows measures some features, which must lie after those that the rows have.
func (run *ranking) extendRows(candidates []*candidate, wanted func(*feature) bool) {
	dense := slices.Collect(slices.Chunk(make(inputs, len(candidates)*len(featureInputs)), len(featureInputs)))
	for _, f := range features {
		if !wanted(&f) {
			continue
		}
		for i, c := range candidates {
			f.measure(run, c, dense[i][f.start:][:f.width])
		}
		if f.withLead {
			addLead(dense, f.start, f.end()-1)
		}
	}
	row := make(learn.Row, 0, len(featureInputs))
	for i, c := range candidates {
		dense[i][0] = indicator(c.row == nil)
		c.row = slices.Concat(c.row, appendCells(row, 0, dense[i]))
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
