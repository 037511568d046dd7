package learn

import (
	"math"
	"math/rand/v2"
	"reflect"
	"testing"
)

func TestGradientsAreTheLossesSlopes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for name, c := range map[string]struct {
		slopes Loss
		value  func(scores []float64) float64
	}{
		"choice": {Choice, func(s []float64) float64 { shares, _ := Shares(s); return -math.Log(shares[0] + shares[2]) }},
		"each":   {Each, func(s []float64) float64 { return -math.Log(Sigmoid(s[0]) * Sigmoid(-s[1]) * Sigmoid(s[2])) }},
	} {
		net, rows := NewEnsemble(1, make([]bool, 4), 1)[0], make([]Row, 3)
		for i := range 12 {
			rows[i/4] = append(rows[i/4], Cell{int32(i % 4), float32(3 * random.NormFloat64())})
		}
		sums := make([]Weights, len(rows))
		scores := func() (all []float64) {
			for i, row := range rows {
				all = append(all, float64(net.forward(row, &sums[i])))
			}
			return all
		}
		gradient := &Net{In: make([]Weights, 4)}
		for i, slope := range c.slopes(scores(), []bool{true, false, true}) {
			net.backward(rows[i], &sums[i], float32(slope), gradient)
		}
		for weight, got := range map[*float32]float32{
			&net.In[1][3]: gradient.In[1][3], &net.In[2][Hidden]: gradient.In[2][Hidden], &net.Out[5]: gradient.Out[5],
		} {
			const step = 1e-3
			before := c.value(scores())
			*weight += step
			if want := (c.value(scores()) - before) / step; math.Abs(float64(got)-want) > 0.02 {
				t.Errorf("%s: a slope of %v, want %v", name, got, want)
			}
			*weight -= step
		}
	}
}

// The right row has exactly one of inputs 1 and 2, which no linear model can tell. Input 3 gives the answer away.
func TestFitLearnsExclusiveOrWithoutAFrozenInput(t *testing.T) {
	right, wrong := []Row{{{0, 1}, {1, 1}}, {{0, 1}, {2, 1}}}, []Row{{{0, 1}}, {{0, 1}, {1, 1}, {2, 1}}}
	var questions []Question
	for i := range 640 {
		questions = append(questions, Question{[]Row{append(right[i%2], Cell{3, 1}), wrong[i/2%2]}, []bool{true, false}, 1})
	}
	plan := Plan{Loss: Choice, Epochs: 10, Rate: 0.02, Seed: 1, Frozen: []bool{3: true}}
	start := NewEnsemble(2, plan.Frozen, 1)
	fitted, err := start.Fit(t.Context(), questions, plan)
	if err != nil {
		t.Fatal(err)
	}
	if margin := min(fitted.Score(right[0]), fitted.Score(right[1])) - max(fitted.Score(wrong[0]), fitted.Score(wrong[1])); margin < 3 {
		t.Errorf("a margin of %v", margin)
	}
	if fitted[0].In[3] != (Weights{}) {
		t.Error("a frozen input gained weight")
	}
	if again, _ := start.Fit(t.Context(), questions, plan); !reflect.DeepEqual(again, fitted) {
		t.Error("the same seed gave other weights")
	}
}
