#include "textflag.h"

// runFromC is a C function. It saves the registers that run changes.
TEXT runFromC<>(SB), NOSPLIT, $80-0
	STP  (R19, R20), 56(RSP)
	STP  (R21, R22), 72(RSP)
	LDP  (R0), (R1, R2)
	LDP  16(R0), (R3, R4)
	MOVD 32(R0), R5
	STP  (R1, R2), 8(RSP)
	STP  (R3, R4), 24(RSP)
	MOVD R5, 40(RSP)
	CALL ·run(SB)
	LDP  56(RSP), (R19, R20)
	LDP  72(RSP), (R21, R22)
	RET

TEXT ·runFromCAddress(SB), NOSPLIT, $0-8
	MOVD $runFromC<>(SB), R0
	MOVD R0, ret+0(FP)
	RET
