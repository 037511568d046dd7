package main

import (
	"fmt"
	"math"
	"math/bits"
)

// These equal the constants of package minilm, whose portable kernels say what each kernel does.
const (
	width        = 384
	headWidth    = 32
	tileRows     = 6
	stripColumns = 16
	dotDepth     = 4
	hadamardSize = 128
)

func (g *generator) kernels() {
	g.quantize()
	g.multiplyInt8()
	if g.name == "AVX512BW" { // it shares the rest with AVX512
		return
	}
	g.multiplyFloat()
	g.softmax()
	g.gelu()
	g.addNorm()
}

func (g *generator) vectorBytes() int { return 4 * g.lanes }

func (g *generator) set(v vector, x float32) vector {
	g.fill(v, math.Float32bits(x))
	return v
}

func (g *generator) constant(x float32) vector { return g.set(g.vector(), x) }

// reduce leaves the sum or the maximum of v's lanes in each of them.
func (g *generator) reduce(op operation, v, spare vector) {
	for distance := 1; distance < g.lanes; distance *= 2 {
		g.swapLanes(spare, v, distance)
		g.binary(op, v, v, spare)
	}
}

// each runs body for every vector of x, with registers 1, 2 and on pointing into the named slices.
func (g *generator) each(body func(), slices ...string) {
	g.arguments(0, append([]string{"len(x)"}, slices...)...)
	g.loop(0, g.lanes, func() {
		body()
		for i := range slices {
			g.advance(register(1+i), g.vectorBytes())
		}
	})
}

// exp2 returns code that raises 2 to v, within 2^±60 and to five digits. It spoils its other vectors.
func (g *generator) exp2() func(v, whole, fraction vector) {
	low, high := g.constant(-60), g.constant(60)
	rounder := g.constant(3 << 22) // adding it leaves a whole number in the low bits
	var terms []vector
	for _, c := range []float32{0.00966636852, 0.0559219758, 0.240223490, 0.693121034, 1} {
		terms = append(terms, g.constant(c))
	}
	return func(v, whole, fraction vector) {
		g.binary(maximum, v, v, low)
		g.binary(minimum, v, v, high)
		g.binary(add, whole, v, rounder)
		g.binary(subtract, fraction, whole, rounder)
		g.binary(subtract, v, v, fraction)
		g.binary(andBits, fraction, v, v) // a copy
		g.multiplyAdd(v, terms[0], terms[1])
		for _, term := range terms[2:] {
			g.multiplyAdd(v, fraction, term)
		}
		g.shiftLeft(whole, 23)
		g.binary(addInt, v, v, whole)
	}
}

func (g *generator) softmax() {
	g.function("softmax", "x []float32", "")
	exp2, scale := g.exp2(), g.constant(float32(math.Log2E/math.Sqrt(headWidth)))
	v, a, b := g.vector(), g.vector(), g.vector()
	largest, sum := g.constant(-math.MaxFloat32), g.constant(0)
	g.each(func() {
		g.load(v, 1, 0)
		g.binary(maximum, largest, largest, v)
	}, "x")
	g.reduce(maximum, largest, a)
	g.each(func() {
		g.load(v, 1, 0)
		g.binary(subtract, v, v, largest)
		g.binary(multiply, v, v, scale)
		exp2(v, a, b)
		g.binary(add, sum, sum, v)
		g.store(v, 1, 0)
	}, "x")
	g.reduce(add, sum, a)
	g.binary(divide, sum, g.set(a, 1), sum)
	g.each(func() {
		g.load(v, 1, 0)
		g.binary(multiply, v, v, sum)
		g.store(v, 1, 0)
	}, "x")
	g.ret()
}

// gelu uses the tanh form, as x / (1 + 2^(x*(linear + cubic*x²))).
func (g *generator) gelu() {
	g.function("gelu", "x []float32", "")
	slope := float32(-2 * math.Sqrt(2/math.Pi) * math.Log2E)
	exp2, linear, cubic, one := g.exp2(), g.constant(slope), g.constant(slope*0.044715), g.constant(1)
	x, v, a, b := g.vector(), g.vector(), g.vector(), g.vector()
	g.each(func() {
		g.load(x, 1, 0)
		g.binary(multiply, v, x, x)
		g.multiplyAdd(v, cubic, linear)
		g.binary(multiply, v, v, x)
		exp2(v, a, b)
		g.binary(add, v, v, one)
		g.binary(divide, x, x, v)
		g.store(x, 1, 0)
	}, "x")
	g.ret()
}

func (g *generator) addNorm() {
	g.function("addNorm", "x []float32, update []float32, gain []float32, bias []float32", "")
	v, a, b := g.vector(), g.vector(), g.vector()
	mean, spread, share := g.constant(0), g.constant(0), g.constant(1.0/width)
	g.each(func() {
		g.load(v, 1, 0)
		g.load(a, 2, 0)
		g.binary(add, v, v, a)
		g.binary(add, mean, mean, v)
		g.store(v, 1, 0)
	}, "x", "update")
	g.reduce(add, mean, a)
	g.binary(multiply, mean, mean, share)
	g.each(func() {
		g.load(v, 1, 0)
		g.binary(subtract, v, v, mean)
		g.addProduct(spread, v, v)
	}, "x")
	g.reduce(add, spread, a)
	g.multiplyAdd(spread, share, g.set(a, 1e-12))
	g.unary(squareRoot, spread)
	g.binary(divide, spread, g.set(a, 1), spread)
	g.each(func() {
		g.load(v, 1, 0)
		g.load(a, 2, 0)
		g.load(b, 3, 0)
		g.binary(subtract, v, v, mean)
		g.binary(multiply, v, v, spread)
		g.multiplyAdd(v, a, b)
		g.store(v, 1, 0)
	}, "x", "gain", "bias")
	g.ret()
}

// hadamard returns code that transforms the values of some vectors, and may rename them and spare.
func (g *generator) hadamard() func(values []vector, spare *vector) {
	// Stage s negates the lanes whose index has bit s set.
	signs := g.manyVectors(bits.Len(uint(g.lanes)) - 1)
	g.address(0, "signs<>(SB)")
	for stage, sign := range signs {
		g.load(sign, 0, stage*g.vectorBytes())
	}
	return func(values []vector, spare *vector) {
		for stage, sign := range signs {
			for _, v := range values {
				g.swapLanes(*spare, v, 1<<stage)
				g.multiplyAdd(v, sign, *spare)
			}
		}
		for half := 1; half < len(values); half *= 2 {
			for i := range values {
				if i&half == 0 {
					g.binary(subtract, *spare, values[i], values[i+half])
					g.binary(add, values[i], values[i], values[i+half])
					values[i+half], *spare = *spare, values[i+half]
				}
			}
		}
	}
}

func (g *generator) signTable() {
	size := 0
	fmt.Fprintln(g.text)
	for distance := 1; distance < g.lanes; distance *= 2 {
		for lane := range g.lanes {
			fmt.Fprintf(g.text, "DATA signs<>+%d(SB)/4, $%d.0\n", size, 1-2*(lane/distance%2))
			size += 4
		}
	}
	fmt.Fprintf(g.text, "GLOBL signs<>(SB), RODATA|NOPTR, $%d\n", size)
}

func (g *generator) quantize() {
	g.signTable()
	g.function("quantize", "levels []int8, x []float32, smooth []float32, shift []float32, spare []float32", "float32")
	const count, x, smooth, shift, mixed, levels = 0, 1, 2, 3, 4, 2
	const halfBytes = 4 * hadamardSize / 2
	largest, noSign, a, b := g.constant(1e-20), g.vector(), g.vector(), g.vector()
	g.fill(noSign, math.MaxInt32)
	transform := g.hadamard()
	// Only half a block fits in registers, so the differences of the first stage wait in memory.
	values := g.manyVectors(halfBytes / g.vectorBytes())
	factor := g.vector()
	input := func(v vector, at int) {
		g.load(v, shift, at)
		g.load(a, x, at)
		g.load(factor, smooth, at)
		g.addProduct(v, a, factor)
	}
	finishHalf := func(at int) {
		transform(values, &a)
		for i, v := range values {
			g.store(v, mixed, at+i*g.vectorBytes())
			g.binary(andBits, v, v, noSign)
			g.binary(maximum, largest, largest, v)
		}
	}
	g.arguments(count, "len(x)", "x", "smooth", "shift", "spare")
	g.loop(count, hadamardSize, func() {
		for i, v := range values {
			at := i * g.vectorBytes()
			input(v, at)
			input(b, halfBytes+at)
			g.binary(subtract, a, v, b)
			g.binary(add, v, v, b)
			g.store(a, mixed, halfBytes+at)
		}
		finishHalf(0)
		for i, v := range values {
			g.load(v, mixed, halfBytes+i*g.vectorBytes())
		}
		finishHalf(halfBytes)
		for _, r := range []register{x, smooth, shift, mixed} {
			g.advance(r, 2*halfBytes)
		}
	})

	scale, offset := values[0], values[1]
	g.reduce(maximum, largest, a)
	g.binary(divide, scale, g.set(a, g.most), largest)
	g.binary(divide, largest, largest, a)
	g.setResult(g.frame["result"], largest)
	if g.offset > 0 {
		g.fill(offset, g.offset)
	}
	g.arguments(levels, "levels")
	g.each(func() {
		g.load(a, 1, 0)
		g.binary(multiply, a, a, scale)
		g.unary(roundToInt, a)
		if g.offset > 0 {
			g.binary(addInt, a, a, offset)
		}
		g.storeBytes(a, levels)
		g.advance(levels, g.lanes)
	}, "spare")
	g.ret()
}

// A tile holds a block of a product in registers.
type tile struct {
	sums [tileRows][]vector
	b    []vector
	a    vector
}

func (g *generator) tile(across int) (t tile) {
	for row := range t.sums {
		t.sums[row] = g.manyVectors(across)
	}
	t.b, t.a = g.manyVectors(across), g.vector()
	return t
}

// The first tileRows registers point at rows of a. Kernels number their other registers from here.
const afterRows register = tileRows

// beginRows starts a walk along the rows of a, which are 1<<shift bytes times an argument apart.
func (g *generator) beginRows(stride string, shift int) {
	g.arguments(0, "a")
	g.arguments(afterRows, stride)
	for row := register(1); row < tileRows; row++ {
		g.addScaled(row, row-1, afterRows, shift)
	}
	g.beginWalk()
}

// storeTile writes the sums to out from the given column on.
func (g *generator) storeTile(t tile, column int) {
	const out, stride = 0, 1
	g.arguments(out, "out", "stride")
	for _, sums := range t.sums {
		for i, sum := range sums {
			g.store(sum, out, 4*column+i*g.vectorBytes())
		}
		g.addScaled(out, out, stride, 2)
	}
}

func (g *generator) multiplyFloat() {
	g.function("multiplyFloat", "out []float32, stride int, a []float32, aStride int, b []float32, bias []float32", "")
	const count, b, bias = afterRows, afterRows + 1, afterRows + 2
	t := g.tile(max(2, stripColumns/g.lanes))
	for column := 0; column < headWidth; column += len(t.b) * g.lanes {
		g.beginRows("aStride", 2)
		g.arguments(count, "len(b)", "b", "bias")
		for _, sums := range t.sums {
			for i, sum := range sums {
				g.load(sum, bias, 4*column+i*g.vectorBytes())
			}
		}
		g.loop(count, headWidth, func() {
			for i, v := range t.b {
				g.load(v, b, 4*column+i*g.vectorBytes())
			}
			for row, sums := range t.sums {
				g.readRow(t.a, register(row))
				for i, sum := range sums {
					g.addProduct(sum, t.a, t.b[i])
				}
			}
			g.stepWalk(1)
			g.advance(b, 4*headWidth)
		})
		g.storeTile(t, column)
	}
	g.ret()
}

func (g *generator) multiplyInt8() {
	g.function("multiplyInt8", "out []float32, stride int, a []int8, inputs int, aSteps []float32, "+
		"b []int8, offsets []int32, bSteps []float32, bias []float32", "")
	const count, offsets, firstStrip = afterRows, afterRows + 1, afterRows + 2
	const aSteps, bSteps, bias = 0, 1, 2
	t := g.tile(g.int8Vectors)
	b := [][]vector{t.b}
	for len(b) < g.dotSteps() {
		b = append(b, g.manyVectors(len(t.b)))
	}
	bStep, term := t.b[0], g.vector()
	columns := len(t.b) * g.lanes
	strips := register(max(1, columns/stripColumns))
	g.beginDots()
	for column := 0; column < stripColumns; column += columns {
		g.beginRows("inputs", 0)
		g.arguments(count, "inputs", "offsets", "b")
		for strip := firstStrip + 1; strip < firstStrip+strips; strip++ {
			g.addScaled(strip, strip-1, count, bits.TrailingZeros(stripColumns))
		}
		for _, sums := range t.sums {
			for i, sum := range sums {
				if g.offset == 0 {
					g.fill(sum, 0)
					continue
				}
				if g.load(sum, offsets, 4*column+i*g.vectorBytes()); g.offset < 128 {
					g.halveInt(sum) // the stored offsets cancel 128
				}
			}
		}
		g.loop(count, len(b)*dotDepth, func() {
			for step, vectors := range b {
				for i, v := range vectors {
					at := column + i*g.lanes
					g.load(v, firstStrip+register(at/stripColumns), (step*stripColumns+at%stripColumns)*dotDepth)
				}
			}
			for row, sums := range t.sums {
				g.dots(sums, register(row), b, t.a)
			}
			g.stepWalk(len(b))
			for strip := range strips {
				g.advance(firstStrip+strip, len(b)*stripColumns*dotDepth)
			}
		})

		g.arguments(aSteps, "aSteps", "bSteps", "bias")
		g.beginWalk()
		for _, sums := range t.sums {
			g.readRow(t.a, aSteps)
			g.stepWalk(1)
			for i, sum := range sums {
				g.load(bStep, bSteps, 4*column+i*g.vectorBytes())
				g.load(term, bias, 4*column+i*g.vectorBytes())
				g.unary(intToFloat, sum)
				g.binary(multiply, sum, sum, bStep)
				g.multiplyAdd(sum, t.a, term)
			}
		}
		g.storeTile(t, column)
	}
	g.ret()
}
