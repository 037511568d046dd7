package learn

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"golang.org/x/sync/errgroup"
)

// Question is some rows, of which any number may be right.
type Question struct {
	Rows   []Row
	Right  []bool
	Weight float64 // how many questions it counts for
}

// Loss gives the slope of a loss at each row's score.
type Loss func(scores []float64, right []bool) []float64

// Choice is minus the log of the share of the right rows, or of none if no row is right.
func Choice(scores []float64, right []bool) []float64 {
	slopes, _ := Shares(scores)
	won := math.SmallestNonzeroFloat64
	for i, share := range slopes {
		if right[i] {
			won += share
		}
	}
	for i := range slopes {
		if right[i] {
			slopes[i] -= slopes[i] / won
		}
	}
	return slopes
}

// Each is the logistic loss of every row by itself.
func Each(scores []float64, right []bool) []float64 {
	slopes := make([]float64, len(scores))
	for i, score := range scores {
		if slopes[i] = Sigmoid(score); right[i] {
			slopes[i]--
		}
	}
	return slopes
}

// Plan is how to fit.
type Plan struct {
	Loss    Loss
	Epochs  int
	Rate    float64 // at first; it falls evenly to zero
	Decay   float64 // the pull of each weight to zero, relative to the rate
	Dropout float32 // the share of the inputs that each question is shown without, so that none is relied on too much
	Seed    uint64
	Frozen  []bool // by input: its weights stay as they are
}

// NewEnsemble returns nets with random weights, but for none from the frozen inputs.
func NewEnsemble(members int, frozen []bool, seed uint64) Ensemble {
	random := rand.New(rand.NewPCG(seed, 0))
	ensemble := make(Ensemble, members)
	for i := range ensemble {
		net := &Net{In: make([]Weights, len(frozen))}
		for unit := range Hidden {
			net.Out[unit] = float32(0.15 * random.NormFloat64())
			for input := range net.In {
				if weight := float32(0.15 * random.NormFloat64()); !frozen[input] {
					net.In[input][unit] = weight
				}
			}
		}
		ensemble[i] = net
	}
	return ensemble
}

// Fit returns the ensemble that training makes of c. The number of cores does not change it.
func (c Ensemble) Fit(ctx context.Context, questions []Question, plan Plan) (Ensemble, error) {
	fitted := make(Ensemble, len(c))
	var group errgroup.Group
	for i, net := range c {
		fitted[i] = &Net{In: slices.Clone(net.In), Out: net.Out}
		group.Go(func() error {
			return fitted[i].fit(ctx, questions, plan, rand.New(rand.NewPCG(plan.Seed, uint64(i+1))))
		})
	}
	return fitted, group.Wait()
}

const (
	batchSize  = 32
	negligible = 1e-3 // a slope that is not worth a backward pass
)

func (n *Net) fit(ctx context.Context, questions []Question, plan Plan, random *rand.Rand) error {
	optimiser := newAdam(n, plan)
	steps := plan.Epochs * ((len(questions) + batchSize - 1) / batchSize)
	var sums []Weights
	dropout := dropout{share: plan.Dropout, scales: make([]float32, len(n.In))}
	for range plan.Epochs {
		if err := ctx.Err(); err != nil {
			return err
		}
		for batch := range slices.Chunk(random.Perm(len(questions)), batchSize) {
			for _, at := range batch {
				q := questions[at]
				if plan.Dropout > 0 {
					q.Rows = dropout.apply(q.Rows, random)
				}
				sums = slices.Grow(sums[:0], len(q.Rows))[:len(q.Rows)]
				scores := make([]float64, len(q.Rows))
				for i, row := range q.Rows {
					scores[i] = float64(n.forward(row, &sums[i]))
				}
				for i, slope := range plan.Loss(scores, q.Right) {
					if math.Abs(slope) > negligible {
						n.backward(q.Rows[i], &sums[i], float32(q.Weight*slope), optimiser.gradient)
					}
				}
			}
			optimiser.step(plan.Rate * (1 - float64(optimiser.steps)/float64(steps)))
		}
	}
	return nil
}

// dropout hides the same inputs in all of a question's rows, and scales the others up to match.
type dropout struct {
	share  float32
	scales []float32 // by input
	rows   []Row     // reused from one question to the next
}

func (d *dropout) apply(rows []Row, random *rand.Rand) []Row {
	for input := range d.scales {
		if d.scales[input] = 1 / (1 - d.share); random.Float32() < d.share {
			d.scales[input] = 0
		}
	}
	d.scales[0] = 1 // the bias
	d.rows = append(d.rows, make([]Row, max(0, len(rows)-len(d.rows)))...)
	for i, row := range rows {
		d.rows[i] = append(d.rows[i][:0], row...)
		for at, cell := range row {
			d.rows[i][at].Value *= d.scales[cell.Input]
		}
	}
	return d.rows[:len(rows)]
}

// adam is the AdamW optimiser.
type adam struct {
	plan                          Plan
	net, gradient, mean, variance *Net
	steps                         int
}

func newAdam(net *Net, plan Plan) *adam {
	zeros := func() *Net { return &Net{In: make([]Weights, len(net.In))} }
	return &adam{plan: plan, net: net, gradient: zeros(), mean: zeros(), variance: zeros()}
}

func (a *adam) step(rate float64) {
	const beta1, beta2 = 0.9, 0.999
	// The floor keeps the averages of an idle input clear of denormal numbers, which are slow.
	const floor = 1e-12
	a.steps++
	size := float32(rate * math.Sqrt(1-math.Pow(beta2, float64(a.steps))) / (1 - math.Pow(beta1, float64(a.steps))))
	keep := float32(1 - rate*a.plan.Decay)
	update := func(weights, gradient, mean, variance []float32) {
		for i, slope := range gradient {
			mean[i] = beta1*mean[i] + (1-beta1)*slope + floor
			variance[i] = beta2*variance[i] + (1-beta2)*slope*slope + floor
			weights[i] = keep*weights[i] - size*mean[i]/(float32(math.Sqrt(float64(variance[i])))+1e-3)
		}
		clear(gradient)
	}
	for i := range a.net.In {
		if !a.plan.Frozen[i] {
			update(a.net.In[i][:], a.gradient.In[i][:], a.mean.In[i][:], a.variance.In[i][:])
		}
	}
	update(a.net.Out[:], a.gradient.Out[:], a.mean.Out[:], a.variance.Out[:])
}
