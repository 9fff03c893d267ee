//go:build linux || darwin || windows || freebsd

#include "go_asm.h"
#include "textflag.h"

// These routines only read, and assembly is never preempted.

TEXT ·getg(SB), NOSPLIT, $0-8
	MOVQ (TLS), AX
	MOVQ AX, ret+0(FP)
	RET

TEXT ·stackWords(SB), NOSPLIT, $0-32
	MOVQ (TLS), AX
	MOVQ const_offsetStackLo(AX), BX
	MOVQ BX, lo+0(FP)
	MOVQ const_offsetStackHi(AX), BX
	MOVQ BX, hi+8(FP)
	MOVQ const_offsetStackGuard(AX), BX
	MOVQ BX, guard+16(FP)
	MOVQ SP, sp+24(FP)
	RET

TEXT ·peek(SB), NOSPLIT, $0-16
	MOVQ address+0(FP), AX
	MOVQ (AX), AX
	MOVQ AX, ret+8(FP)
	RET

TEXT ·copyM(SB), NOSPLIT, $0-8
	MOVQ (TLS), AX
	MOVQ const_offsetM(AX), SI
	MOVQ words+0(FP), DI
	MOVL $64, CX
	REP; MOVSQ
	RET
