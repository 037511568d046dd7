package minilm

import "math"

// A linear is a fully connected layer in 8-bit integers.
//
// A few of BERT's channels are far larger than the rest, and plain rounding would lose the small ones.
// Two changes of basis, which cancel in the product, even them out first: each channel is scaled so
// that inputs and weights share its range, and each block of channels is mixed by a Hadamard transform.
type linear struct {
	smooth, shift []float32 // for each input: x becomes x*smooth + shift
	levels        []int8    // laid out as levelAt says
	offsets       []int32   // for each output: cancels the 128 that a kernel may add to its inputs
	steps, bias   []float32 // for each output
}

// levelAt is the place of a weight. A strip of outputs lies together, in the order that kernels read it.
func levelAt(output, input, inputs int) int {
	strip := output / stripColumns * stripColumns * inputs
	return strip + input/dotDepth*stripColumns*dotDepth + output%stripColumns*dotDepth + input%dotDepth
}

// bandColumns is the width of the widest tile.
const bandColumns = 4 * stripColumns

// A matrix is stored in bands of columns, so that it can suit a reader of rows or of columns.
type matrix struct {
	values                []float32
	rowStride, bandStride int
}

func byRows(values []float32, columns int) matrix { return matrix{values, columns, bandColumns} }

// at returns the values from a cell on.
func (m matrix) at(row, column int) []float32 {
	return m.values[row*m.rowStride+column/bandColumns*m.bandStride+column%bandColumns:]
}

// from returns the matrix without the rows before the given one.
func (m matrix) from(row int) matrix { return matrix{m.at(row, 0), m.rowStride, m.bandStride} }

// apply takes at most chunkRows rows through l. It fills out to a whole number of tiles.
func (w *worker) apply(l *linear, out matrix, in []float32) {
	inputs, outputs := len(l.smooth), len(l.bias)
	rows := len(in) / inputs
	for row := range rows {
		w.steps[row] = w.quantize(w.quantized[row*inputs:], in[row*inputs:][:inputs], l.smooth, l.shift, w.spare[:])
	}
	for column := 0; column < outputs; column += w.tileColumns {
		for row := 0; row < rows; row += tileRows {
			w.multiplyInt8(out.at(row, column), out.rowStride, w.quantized[row*inputs:], inputs, w.steps[row:],
				l.levels[column*inputs:], l.offsets[column:], l.steps[column:], l.bias[column:])
		}
	}
}

// set fills l from weights with a row for each output. If its input comes from a layer norm,
// that tells the centre and the spread of each channel; otherwise source is nil.
// The scaling is chosen to suit the last critical outputs.
func (l *linear) set(weights, bias []float32, source *norm, critical int) {
	inputs := len(l.smooth)
	squares := make([]float64, inputs)
	for i, x := range weights[len(weights)-critical*inputs:] {
		squares[i%inputs] += float64(x * x)
	}
	centre, inverse := make([]float32, inputs), make([]float32, inputs)
	for i := range inputs {
		const least = 1e-3
		spread := 1.0
		if source != nil {
			centre[i], spread = source.bias[i], max(math.Abs(float64(source.gain[i])), least)
		}
		l.smooth[i] = float32(math.Sqrt(max(math.Sqrt(squares[i]), least) / spread))
		l.shift[i] = -centre[i] * l.smooth[i]
		inverse[i] = 1 / l.smooth[i]
	}
	levels, noShift, spare := make([]int8, inputs), make([]float32, inputs), make([]float32, inputs)
	for output := range l.bias {
		row := weights[output*inputs:][:inputs]
		l.bias[output] = bias[output] + dot(row, centre)
		l.steps[output] = quantizePortable(levels, row, inverse, noShift, spare) / hadamardSize
		for input, level := range levels {
			l.levels[levelAt(output, input, inputs)] = level
			l.offsets[output] -= 128 * int32(level)
		}
	}
}
