// Package learn fits small neural networks to sparse rows of numbers.
package learn

import "math"

// Hidden is the number of units in a Net's one hidden layer.
const Hidden = 32

// Weights lead from an input to each hidden unit and, last, straight to the output.
type Weights [Hidden + 1]float32

// Net maps a row to a score, through rectified units.
type Net struct {
	In  []Weights // by input
	Out [Hidden]float32
}

// forward leaves each unit's sum in sums.
func (n *Net) forward(row Row, sums *Weights) float32 {
	sumRow(sums, n.In, row)
	score := sums[Hidden]
	for unit, weight := range &n.Out {
		if sum := sums[unit]; sum > 0 {
			score += weight * sum
		}
	}
	return score
}

// backward adds to gradient what a slope of the loss at a row's score implies.
func (n *Net) backward(row Row, sums *Weights, slope float32, gradient *Net) {
	atUnits := Weights{Hidden: slope}
	for unit, weight := range &n.Out {
		if sums[unit] > 0 {
			atUnits[unit] = slope * weight
			gradient.Out[unit] += slope * sums[unit]
		}
	}
	spreadRow(gradient.In, row, &atUnits)
}

// Ensemble is nets fitted from different seeds. Their mean errs less than any one.
type Ensemble []*Net

// Score is the mean of the members' scores.
func (c Ensemble) Score(row Row) float64 {
	var sums Weights
	var total float64
	for _, net := range c {
		total += float64(net.forward(row, &sums))
	}
	return total / float64(len(c))
}

// Odds turns a chance into odds, of at most a million.
func Odds(chance float64) float64 { return chance / max(1-chance, 1e-6) }

// Sigmoid turns log odds into a chance.
func Sigmoid(x float64) float64 { return 1 / (1 + math.Exp(-x)) }

// Shares is the softmax of scores beside one more choice, none of them, whose score is zero.
func Shares(scores []float64) (shares []float64, none float64) {
	top := 0.0
	for _, score := range scores {
		top = max(top, score)
	}
	shares, none = make([]float64, len(scores)), math.Exp(-top)
	total := none
	for i, score := range scores {
		shares[i] = math.Exp(score - top)
		total += shares[i]
	}
	for i := range shares {
		shares[i] /= total
	}
	return shares, none / total
}
