//go:build !amd64

package learn

func sumRow(sums *Weights, in []Weights, row Row)      { sumRowPlain(sums, in, row) }
func spreadRow(in []Weights, row Row, slopes *Weights) { spreadRowPlain(in, row, slopes) }
