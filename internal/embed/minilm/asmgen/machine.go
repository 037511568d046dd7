package main

import (
	"fmt"
	"strings"
)

type (
	register int // one of 12 general registers
	vector   int // a vector register
)

// An operation works lane by lane, on 32-bit floats unless its name says otherwise.
type operation int

const (
	add operation = iota
	subtract
	multiply
	divide
	maximum
	minimum
	addInt
	andBits
	// These take one operand.
	squareRoot
	intToFloat
	roundToInt
)

// A target is a machine and the shape of the tiles that fit its registers.
type target struct {
	machine
	name, arch  string
	text        *strings.Builder
	lanes       int
	int8Vectors int // across a tile
	inputLevels
}

// inputLevels is the form in which a machine multiplies a layer's inputs: from -most to most, plus an offset.
type inputLevels struct {
	most   float32
	offset uint32
}

// A machine writes instructions. Destinations come first, and offsets are in bytes.
type machine interface {
	argument(r register, operand string)
	address(r register, symbol string)
	advance(r register, bytes int)
	addScaled(r, base, index register, shift int) // r = base + index<<shift
	countDown(counter register, step int, label string)
	setResult(operand string, v vector)
	ret()

	load(v vector, r register, offset int)
	store(v vector, r register, offset int)
	storeBytes(v vector, r register) // the low byte of each lane; spoils v
	fill(v vector, bits uint32)

	// A walk reads four bytes a step from each of several rows, into all lanes.
	beginWalk()
	readRow(v vector, row register)
	stepWalk(steps int)

	binary(op operation, v, a, b vector)
	unary(op operation, v vector)
	halveInt(v vector)
	shiftLeft(v vector, bits int)
	addProduct(sum, a, b vector)         // sum += a*b
	multiplyAdd(v, factor, term vector)  // v = v*factor + term
	swapLanes(v, a vector, distance int) // v[i] = a[i^distance]

	// dots adds products of bytes to a row's sums, for as many steps of a walk as b has.
	// Each step has a vector of b for each sum, and adds four products to each lane.
	dots(sums []vector, row register, b [][]vector, a vector)
	dotSteps() int
	beginDots()
}

type writer struct{ text *strings.Builder }

func (w writer) emit(format string, operands ...any) {
	fmt.Fprintf(w.text, "\t"+format+"\n", operands...)
}
