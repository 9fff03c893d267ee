#include "textflag.h"

// Both rely on C touching no stack.

TEXT ·FloorAdd(SB), NOSPLIT, $0-20
	MOVD  fn+0(FP), R2
	MOVWU a+8(FP), R0
	MOVWU b+12(FP), R1
	CALL  (R2)
	MOVW  R0, ret+16(FP)
	RET

TEXT ·FloorPointers(SB), NOSPLIT, $0-24
	MOVD fn+0(FP), R2
	MOVD a+8(FP), R0
	MOVD b+16(FP), R1
	CALL (R2)
	RET
