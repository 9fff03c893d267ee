#include "textflag.h"

// runFromC is a Win64 function. It saves the registers that run changes.
TEXT runFromC<>(SB), NOSPLIT, $80-0
	MOVQ BX, 48(SP)
	MOVQ DI, 56(SP)
	MOVQ R13, 72(SP)
	MOVUPS (CX), X0
	MOVUPS 16(CX), X1
	MOVQ 32(CX), AX
	MOVUPS X0, 0(SP)
	MOVUPS X1, 16(SP)
	MOVQ AX, 32(SP)
	CALL ·run(SB)
	MOVQ 48(SP), BX
	MOVQ 56(SP), DI
	MOVQ 72(SP), R13
	RET

TEXT ·runFromCAddress(SB), NOSPLIT, $0-8
	LEAQ runFromC<>(SB), AX
	MOVQ AX, ret+0(FP)
	RET
