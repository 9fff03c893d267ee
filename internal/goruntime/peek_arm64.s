//go:build linux || darwin || windows || freebsd

#include "go_asm.h"
#include "textflag.h"

// These routines only read, and assembly is never preempted.

TEXT ·getg(SB), NOSPLIT, $0-8
	MOVD g, ret+0(FP)
	RET

TEXT ·stackWords(SB), NOSPLIT, $0-32
	MOVD const_offsetStackLo(g), R0
	MOVD R0, lo+0(FP)
	MOVD const_offsetStackHi(g), R0
	MOVD R0, hi+8(FP)
	MOVD const_offsetStackGuard(g), R0
	MOVD R0, guard+16(FP)
	MOVD RSP, R0
	MOVD R0, sp+24(FP)
	RET

TEXT ·peek(SB), NOSPLIT, $0-16
	MOVD address+0(FP), R0
	MOVD (R0), R0
	MOVD R0, ret+8(FP)
	RET

TEXT ·copyM(SB), NOSPLIT, $0-8
	MOVD const_offsetM(g), R0
	MOVD words+0(FP), R1
	MOVD $64, R2

next:
	MOVD.P 8(R0), R3
	MOVD.P R3, 8(R1)
	SUB    $1, R2
	CBNZ   R2, next
	RET
