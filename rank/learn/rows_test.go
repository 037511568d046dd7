package learn

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func randomRow(random *rand.Rand, inputs int) (row Row) {
	for input := range inputs {
		if random.IntN(3) == 0 {
			row = append(row, Cell{int32(input), float32(random.NormFloat64())})
		}
	}
	return row
}

func TestRowsAreSummedAndSpreadAsByThePlainCode(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for inputs := range 50 {
		in, row := NewEnsemble(1, make([]bool, inputs), 1)[0].In, randomRow(random, inputs)
		var got, want Weights
		sumRow(&got, in, row)
		sumRowPlain(&want, in, row)
		got[Hidden]++
		want[Hidden]++
		plain := slices.Clone(in)
		spreadRow(in, row, &got)
		spreadRowPlain(plain, row, &want)
		if got != want || !slices.Equal(in, plain) {
			t.Fatalf("%v sums to %v, want %v; or it spreads differently", row, got, want)
		}
	}
}

func BenchmarkSumRow(b *testing.B) {
	in, row := NewEnsemble(1, make([]bool, 400), 1)[0].In, randomRow(rand.New(rand.NewPCG(1, 1)), 400)
	for name, sum := range map[string]func(*Weights, []Weights, Row){"ours": sumRow, "plain": sumRowPlain} {
		b.Run(name, func(b *testing.B) {
			var sums Weights
			for b.Loop() {
				sum(&sums, in, row)
			}
		})
	}
}
