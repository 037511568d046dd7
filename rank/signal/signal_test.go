package signal

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestAScaleSpreadsOneOverNeighbouringMarks(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 1000 {
		x, out := math.Sinh(8*random.NormFloat64()), make(values, len(resolutionMarks))
		resolutionMarks.spread(out, x)
		first := slices.IndexFunc(out, func(share float64) bool { return share > 0 })
		if sum := out[first] + append(out, 0)[first+1]; math.Abs(sum-1) > 1e-9 || slices.Min(out) < 0 || first > 0 && x < resolutionMarks[first] {
			t.Fatalf("%v spreads as %v", x, out)
		}
	}
}

func TestEachColumnHasItsOwnNameAndTheCostlyOnesComeLast(t *testing.T) {
	named := map[string]bool{}
	for i, column := range Columns {
		if named[column.Name] || i > 0 && Columns[i-1].Costly && !column.Costly {
			t.Errorf("%+v", column)
		}
		named[column.Name] = true
	}
}
