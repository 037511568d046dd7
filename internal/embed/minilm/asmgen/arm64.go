package main

import "strings"

// arm is NEON with the dot product extension. It keeps R12 and V31 as scratch.
// Go's assembler lacks most vector arithmetic, so that is written as machine words.
type arm struct{ writer }

func neon() target {
	text := new(strings.Builder)
	return target{arm{writer{text}}, "NEON", "arm64", text, 4, 4, inputLevels{127, 0}}
}

func (m arm) argument(r register, operand string) { m.emit("MOVD %s, R%d", operand, r) }
func (m arm) address(r register, symbol string)   { m.emit("MOVD $%s, R%d", symbol, r) }
func (m arm) advance(r register, bytes int)       { m.emit("ADD $%d, R%d", bytes, r) }
func (m arm) setResult(operand string, v vector)  { m.emit("FMOVS F%d, %s", v, operand) }
func (m arm) ret()                                { m.emit("RET") }

func (m arm) addScaled(r, base, index register, shift int) {
	m.emit("ADD R%d<<%d, R%d, R%d", index, shift, base, r)
}

func (m arm) countDown(counter register, step int, label string) {
	m.emit("SUBS $%d, R%d", step, counter)
	m.emit("BGT %s", label)
}

func (m arm) load(v vector, r register, offset int)  { m.emit("FMOVQ %d(R%d), F%d", offset, r, v) }
func (m arm) store(v vector, r register, offset int) { m.emit("FMOVQ F%d, %d(R%d)", v, offset, r) }

func (m arm) storeBytes(v vector, r register) {
	m.emit("VUZP1 V%d.H8, V%[1]d.H8, V%[1]d.H8", v)
	m.emit("VUZP1 V%d.B16, V%[1]d.B16, V%[1]d.B16", v)
	m.emit("FMOVS F%d, (R%d)", v, r)
}

func (m arm) fill(v vector, bits uint32) {
	m.emit("MOVD $%#08x, R12", bits)
	m.emit("VDUP R12, V%d.S4", v)
}

func (arm) beginWalk()                       {}
func (m arm) readRow(v vector, row register) { m.emit("VLD1R.P 4(R%d), [V%d.S4]", row, v) }
func (arm) stepWalk(int)                     {}

type armWord struct {
	name string
	bits int
}

var armWords = map[operation]armWord{
	add: {"fadd", 0x4e20d400}, subtract: {"fsub", 0x4ea0d400}, multiply: {"fmul", 0x6e20dc00},
	divide: {"fdiv", 0x6e20fc00}, maximum: {"fmax", 0x4e20f400}, minimum: {"fmin", 0x4ea0f400},
	addInt: {"add", 0x4ea08400}, andBits: {"and", 0x4e201c00},
	squareRoot: {"fsqrt", 0x6ea1f800}, intToFloat: {"scvtf", 0x4e21d800}, roundToInt: {"fcvtns", 0x4e21a800},
}

func (m arm) three(w armWord, v, a, b vector) {
	m.emit("WORD $%#08x // %s v%d, v%d, v%d", w.bits|int(b<<16|a<<5|v), w.name, v, a, b)
}

func (m arm) unary(op operation, v vector) {
	m.emit("WORD $%#08x // %s v%d, v%[3]d", armWords[op].bits|int(v<<5|v), armWords[op].name, v)
}

func (m arm) binary(op operation, v, a, b vector) { m.three(armWords[op], v, a, b) }
func (m arm) halveInt(v vector)                   { m.emit("VSSHR $1, V%d.S4, V%[1]d.S4", v) }
func (m arm) shiftLeft(v vector, bits int)        { m.emit("VSHL $%d, V%d.S4, V%[2]d.S4", bits, v) }
func (m arm) addProduct(sum, a, b vector)         { m.emit("VFMLA V%d.S4, V%d.S4, V%d.S4", b, a, sum) }

func (m arm) multiplyAdd(v, factor, term vector) {
	m.emit("VMOV V%d.B16, V31.B16", term)
	m.addProduct(31, v, factor)
	m.emit("VMOV V31.B16, V%d.B16", v)
}

func (m arm) swapLanes(v, a vector, distance int) {
	if distance == 1 {
		m.emit("VREV64 V%d.S4, V%d.S4", a, v)
		return
	}
	m.emit("VEXT $8, V%d.B16, V%[1]d.B16, V%d.B16", a, v)
}

func (arm) beginDots()    {}
func (arm) dotSteps() int { return 1 }

func (m arm) dots(sums []vector, row register, b [][]vector, a vector) {
	m.readRow(a, row)
	for i, sum := range sums {
		m.three(armWord{"sdot", 0x4e809400}, sum, a, b[0][i])
	}
}
