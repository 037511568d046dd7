package minilm

import (
	"math"
	"slices"
)

//go:generate go run ./asmgen

// The shapes that the kernels are built for. The generator in asmgen holds the same values.
const (
	tileRows     = 6
	stripColumns = 16
	dotDepth     = 4
	hadamardSize = 128
)

// kernels are the inner loops for one kind of processor. Lengths are multiples of 32, and never zero.
// Those in assembly check no bounds; the portable ones below say what each must do.
type kernels struct {
	name        string
	tileColumns int

	// quantize rounds the Hadamard transform of x*smooth + shift to levels, and returns their step.
	// The levels are in the form that this set's multiplyInt8 reads. On amd64 without VNNI they have seven bits.
	quantize func(levels []int8, x, smooth, shift, spare []float32) float32
	// multiplyInt8 computes tileRows × tileColumns outputs of a linear layer.
	multiplyInt8 func(out []float32, stride int, a []int8, inputs int, aSteps []float32, b []int8, offsets []int32, bSteps, bias []float32)
	// multiplyFloat computes tileRows × headWidth values of a*b + bias.
	multiplyFloat func(out []float32, stride int, a []float32, aStride int, b, bias []float32)
	// softmax turns a row of attention scores, not yet scaled, into weights.
	softmax func(x []float32)
	gelu    func(x []float32)
	// addNorm sets x to the layer norm of x + update.
	addNorm func(x, update, gain, bias []float32)
}

var portable = &kernels{
	"portable", stripColumns,
	quantizePortable, multiplyInt8Portable, multiplyFloatPortable, softmaxPortable, geluPortable, addNormPortable,
}

// supportedKernels lists the sets that this processor runs, fastest first.
func supportedKernels() []*kernels { return append(vectorKernels(), portable) }

func quantizePortable(levels []int8, x, smooth, shift, spare []float32) float32 {
	mixed := spare[:len(x)]
	for i := range x {
		mixed[i] = x[i]*smooth[i] + shift[i]
	}
	for half := 1; half < hadamardSize; half *= 2 {
		for at := 0; at < len(mixed); at += 2 * half {
			for i := at; i < at+half; i++ {
				mixed[i], mixed[i+half] = mixed[i]+mixed[i+half], mixed[i]-mixed[i+half]
			}
		}
	}
	return roundToLevels(levels, mixed)
}

// roundToLevels rounds x to multiples of a step, from -127 to 127, and returns the step.
func roundToLevels(levels []int8, x []float32) float32 {
	largest := float32(1e-20)
	for _, v := range x {
		if size := float32(math.Abs(float64(v))); size > largest {
			largest = size
		}
	}
	scale := 127 / largest
	for i, v := range x {
		levels[i] = int8(math.RoundToEven(float64(v * scale)))
	}
	return largest / 127
}

func multiplyInt8Portable(out []float32, stride int, a []int8, inputs int, aSteps []float32, b []int8, _ []int32, bSteps, bias []float32) {
	// Two rows share each multiplication, in the halves of a 64-bit integer.
	for row := 0; row < tileRows; row += 2 {
		var sums [stripColumns]int64
		for at := 0; at < inputs; at += dotDepth {
			low, high := (*[dotDepth]int8)(a[row*inputs+at:]), (*[dotDepth]int8)(a[(row+1)*inputs+at:])
			a0, a1 := int64(low[0])+int64(high[0])<<32, int64(low[1])+int64(high[1])<<32
			a2, a3 := int64(low[2])+int64(high[2])<<32, int64(low[3])+int64(high[3])<<32
			group := (*[stripColumns * dotDepth]int8)(b[at*stripColumns:])
			for c := range stripColumns {
				sums[c] += a0*int64(group[4*c]) + a1*int64(group[4*c+1]) + a2*int64(group[4*c+2]) + a3*int64(group[4*c+3])
			}
		}
		for c, sum := range sums {
			low := int64(int32(sum))
			out[row*stride+c] = float32(low)*bSteps[c]*aSteps[row] + bias[c]
			out[(row+1)*stride+c] = float32((sum-low)>>32)*bSteps[c]*aSteps[row+1] + bias[c]
		}
	}
}

func multiplyFloatPortable(out []float32, stride int, a []float32, aStride int, b, bias []float32) {
	for row := range tileRows {
		sums := [headWidth]float32(bias)
		for i, x := range a[row*aStride:][:len(b)/headWidth] {
			for c, y := range (*[headWidth]float32)(b[i*headWidth:]) {
				sums[c] += x * y
			}
		}
		copy(out[row*stride:], sums[:])
	}
}

func softmaxPortable(x []float32) {
	largest, sum := slices.Max(x), float32(0)
	for i, v := range x {
		// The floor keeps weights clear of subnormal numbers, which are slow.
		x[i] = float32(math.Exp(max(float64(v-largest)/math.Sqrt(headWidth), -40)))
		sum += x[i]
	}
	for i := range x {
		x[i] /= sum
	}
}

func geluPortable(x []float32) {
	for i, v := range x {
		x[i] = v * float32(1+math.Erf(float64(v)/math.Sqrt2)) / 2
	}
}

func addNormPortable(x, update, gain, bias []float32) {
	var sum float32
	for i := range x {
		x[i] += update[i]
		sum += x[i]
	}
	for i := range x {
		x[i] -= sum / width
	}
	scale := float32(1 / math.Sqrt(float64(dot(x, x)/width)+1e-12))
	for i := range x {
		x[i] = x[i]*scale*gain[i] + bias[i]
	}
}

func dot(a, b []float32) (sum float32) {
	for i, x := range a {
		sum += x * b[i]
	}
	return sum
}
