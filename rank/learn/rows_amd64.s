#include "textflag.h"

// X0 to X7 hold the 32 units, and X8 the weight that goes straight to the output.
#define EACH(step) \
	step(0, X0); step(16, X1); step(32, X2); step(48, X3); \
	step(64, X4); step(80, X5); step(96, X6); step(112, X7)

// CELL points AX at the weights of the cell at SI, and fills X9 with its value.
#define CELL \
	MOVL   (SI), AX; \
	IMULQ  $132, AX; \
	ADDQ   BX, AX; \
	MOVSS  4(SI), X9; \
	SHUFPS $0, X9, X9

#define ZERO(at, units) XORPS units, units
#define LOAD(at, units) MOVUPS at(DI), units
#define STORE(at, units) MOVUPS units, at(DI)
#define SUM(at, units) MOVUPS at(AX), X10; MULPS X9, X10; ADDPS X10, units
#define SPREAD(at, units) MOVAPS units, X10; MULPS X9, X10; MOVUPS at(AX), X11; ADDPS X10, X11; MOVUPS X11, at(AX)

TEXT ·sumRowSSE(SB), NOSPLIT, $0-56
	MOVQ  sums+0(FP), DI
	MOVQ  in_base+8(FP), BX
	MOVQ  row_base+32(FP), SI
	MOVQ  row_len+40(FP), CX
	EACH(ZERO)
	XORPS X8, X8

next:
	CELL
	EACH(SUM)
	MULSS 128(AX), X9
	ADDSS X9, X8
	ADDQ  $8, SI
	DECQ  CX
	JNZ   next
	EACH(STORE)
	MOVSS X8, 128(DI)
	RET

TEXT ·spreadRowSSE(SB), NOSPLIT, $0-56
	MOVQ  in_base+0(FP), BX
	MOVQ  row_base+24(FP), SI
	MOVQ  row_len+32(FP), CX
	MOVQ  slopes+48(FP), DI
	EACH(LOAD)
	MOVSS 128(DI), X8

next:
	CELL
	EACH(SPREAD)
	MULSS X8, X9
	ADDSS 128(AX), X9
	MOVSS X9, 128(AX)
	ADDQ  $8, SI
	DECQ  CX
	JNZ   next
	RET
