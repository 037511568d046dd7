package main

import (
	"fmt"
	"strings"
)

// x86 keeps AX as scratch and R15 for walks. With AVX2 it also keeps Y15.
type x86 struct {
	writer
	wide bool // AVX-512
}

func avx512() target {
	text := new(strings.Builder)
	return target{x86{writer{text}, true}, "AVX512", "amd64", text, 16, 4, inputLevels{127, 128}}
}

func avx512BW() target {
	text := new(strings.Builder)
	return target{withoutVNNI{x86{writer{text}, true}}, "AVX512BW", "amd64", text, 16, 2, sevenBits}
}

func avx2() target {
	text := new(strings.Builder)
	return target{withoutVNNI{x86{writer{text}, false}}, "AVX2", "amd64", text, 8, 1, sevenBits}
}

func (x86) r(r register) string {
	return []string{"BX", "CX", "DX", "SI", "DI", "R8", "R9", "R10", "R11", "R12", "R13", "R14"}[r]
}

func (m x86) v(v vector) string {
	if m.wide {
		return fmt.Sprint("Z", v)
	}
	return fmt.Sprint("Y", v)
}

func (m x86) argument(r register, operand string) { m.emit("MOVQ %s, %s", operand, m.r(r)) }
func (m x86) address(r register, symbol string)   { m.emit("LEAQ %s, %s", symbol, m.r(r)) }
func (m x86) advance(r register, bytes int)       { m.emit("ADDQ $%d, %s", bytes, m.r(r)) }
func (m x86) setResult(operand string, v vector)  { m.emit("VMOVSS X%d, %s", v, operand) }

func (m x86) addScaled(r, base, index register, shift int) {
	m.emit("IMUL3Q $%d, %s, AX", 1<<shift, m.r(index))
	m.emit("LEAQ (%s)(AX*1), %s", m.r(base), m.r(r))
}

func (m x86) countDown(counter register, step int, label string) {
	m.emit("SUBQ $%d, %s", step, m.r(counter))
	m.emit("JGT %s", label)
}

func (m x86) ret() {
	m.emit("VZEROUPPER")
	m.emit("RET")
}

func (m x86) load(v vector, r register, offset int) {
	m.emit("VMOVUPS %d(%s), %s", offset, m.r(r), m.v(v))
}

func (m x86) store(v vector, r register, offset int) {
	m.emit("VMOVUPS %s, %d(%s)", m.v(v), offset, m.r(r))
}

func (m x86) storeBytes(v vector, r register) {
	if m.wide {
		m.emit("VPMOVDB Z%d, (%s)", v, m.r(r))
		return
	}
	m.emit("VEXTRACTI128 $1, Y%d, X15", v)
	m.emit("VPACKSSDW X15, X%d, X15", v)
	m.emit("VPACKSSWB X15, X15, X15")
	m.emit("VMOVQ X15, (%s)", m.r(r))
}

func (m x86) fill(v vector, bits uint32) {
	m.emit("MOVL $%#08x, AX", bits)
	if m.wide {
		m.emit("VPBROADCASTD AX, Z%d", v)
		return
	}
	m.emit("VMOVD AX, X%d", v)
	m.emit("VPBROADCASTD X%d, Y%[1]d", v)
}

func (m x86) beginWalk() { m.emit("XORQ R15, R15") }

func (m x86) readRow(v vector, row register) { m.readAhead(v, row, 0) }
func (m x86) stepWalk(steps int)             { m.emit("ADDQ $%d, R15", 4*steps) }

func (m x86) readAhead(v vector, row register, steps int) {
	m.emit("VBROADCASTSS %d(%s)(R15*1), %s", 4*steps, m.r(row), m.v(v))
}

var x86Names = map[operation]string{
	add: "VADDPS", subtract: "VSUBPS", multiply: "VMULPS", divide: "VDIVPS", maximum: "VMAXPS", minimum: "VMINPS",
	addInt: "VPADDD", andBits: "VANDPS", squareRoot: "VSQRTPS", intToFloat: "VCVTDQ2PS", roundToInt: "VCVTPS2DQ",
}

func (m x86) three(name string, v, a, b vector) {
	m.emit("%s %s, %s, %s", name, m.v(b), m.v(a), m.v(v))
}

func (m x86) binary(op operation, v, a, b vector) { m.three(x86Names[op], v, a, b) }
func (m x86) unary(op operation, v vector)        { m.emit("%s %s, %[2]s", x86Names[op], m.v(v)) }
func (m x86) halveInt(v vector)                   { m.emit("VPSRAD $1, %s, %[1]s", m.v(v)) }
func (m x86) shiftLeft(v vector, bits int)        { m.emit("VPSLLD $%d, %s, %[2]s", bits, m.v(v)) }
func (m x86) addProduct(sum, a, b vector)         { m.three("VFMADD231PS", sum, a, b) }
func (m x86) multiplyAdd(v, factor, term vector)  { m.three("VFMADD213PS", v, factor, term) }

func (m x86) swapLanes(v, a vector, distance int) {
	const neighbours, halves = 0b10_11_00_01, 0b01_00_11_10
	switch {
	case distance <= 2:
		m.emit("VPERMILPS $%#x, %s, %s", map[int]int{1: neighbours, 2: halves}[distance], m.v(a), m.v(v))
	case m.wide:
		m.emit("VSHUFF32X4 $%#x, %s, %[2]s, %s", map[int]int{4: neighbours, 8: halves}[distance], m.v(a), m.v(v))
	default:
		m.emit("VPERM2F128 $1, %s, %[1]s, %s", m.v(a), m.v(v))
	}
}

func (x86) beginDots()    {}
func (x86) dotSteps() int { return 1 }

func (m x86) dots(sums []vector, row register, b [][]vector, a vector) {
	m.readRow(a, row)
	for i, sum := range sums {
		m.three("VPDPBUSD", sum, a, b[0][i])
	}
}

// withoutVNNI multiplies bytes into 16 bits, and widens them once in two steps: five instructions in all, where
// exact products of eight bits take eight.
//
// With inputs of seven bits a pair of products always fits. Two pairs nearly always do, since the Hadamard transform
// leaves few levels large, and they saturate when they do not. With three pairs or four that happens often enough to
// double the vectors' error. While it makes dots, it keeps the last four vector registers.
type withoutVNNI struct{ x86 }

var sevenBits = inputLevels{63, 64}

func (withoutVNNI) dotSteps() int { return 2 }

func (m withoutVNNI) lastVector() vector {
	if m.wide {
		return 31
	}
	return 15
}

func (m withoutVNNI) beginDots() { m.fill(m.lastVector(), 0x00010001) }

func (m withoutVNNI) dots(sums []vector, row register, b [][]vector, a vector) {
	ones, products := m.lastVector(), m.lastVector()-1
	narrow := func(i int) vector { return products - 1 - vector(i) }
	for step := range b {
		m.readAhead(a, row, step)
		for i := range sums {
			if step == 0 {
				m.three("VPMADDUBSW", narrow(i), a, b[step][i])
				continue
			}
			m.three("VPMADDUBSW", products, a, b[step][i])
			m.three("VPADDSW", narrow(i), narrow(i), products)
		}
	}
	for i, sum := range sums {
		m.three("VPMADDWD", narrow(i), narrow(i), ones)
		m.three("VPADDD", sum, sum, narrow(i))
	}
}
