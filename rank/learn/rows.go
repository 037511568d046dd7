package learn

// sumRowPlain leaves in sums the weights of a row's inputs, each times its value.
func sumRowPlain(sums *Weights, in []Weights, row Row) {
	*sums = Weights{}
	for _, cell := range row {
		addScaled(sums, &in[cell.Input], cell.Value)
	}
}

// spreadRowPlain adds slopes, times each value of a row, to the weights of its input.
func spreadRowPlain(in []Weights, row Row, slopes *Weights) {
	for _, cell := range row {
		addScaled(&in[cell.Input], slopes, cell.Value)
	}
}

func addScaled(to, from *Weights, scale float32) {
	for i := range to {
		to[i] += float32(scale * from[i]) // the conversion forbids a fused multiply-add, which would round differently
	}
}
