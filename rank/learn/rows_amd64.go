package learn

// Training spends its time in these two. SSE is on every amd64 processor, and gives the plain code's result to the bit.

func sumRow(sums *Weights, in []Weights, row Row) {
	if len(row) > 0 && int(row[len(row)-1].Input) < len(in) {
		sumRowSSE(sums, in, row)
	} else {
		sumRowPlain(sums, in, row)
	}
}

func spreadRow(in []Weights, row Row, slopes *Weights) {
	if len(row) > 0 && int(row[len(row)-1].Input) < len(in) {
		spreadRowSSE(in, row, slopes)
	} else {
		spreadRowPlain(in, row, slopes)
	}
}

//go:noescape
func sumRowSSE(sums *Weights, in []Weights, row Row)

//go:noescape
func spreadRowSSE(in []Weights, row Row, slopes *Weights)
