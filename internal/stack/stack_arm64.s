//go:build linux || darwin || windows || freebsd

#include "go_asm.h"
#include "textflag.h"

#define g_m 48

// Assembly is never preempted, so the P stays ours throughout. The acquiring
// load pairs with release, which another thread may have run.
TEXT ·claimFree(SB), NOSPLIT, $0-16
	MOVD  p+0(FP), R0
	MOVD  Pool_pOffset(R0), R1
	CBZ   R1, none
	MOVD  g_m(g), R2
	MOVD  (R2)(R1), R2
	MOVWU (R2), R2
	CMP   $const_Slots, R2
	BHS   none
	MOVD  (R0)(R2<<3), R0
	LDARW (R0), R1
	CBNZW R1, none
	MOVW  $const_owned, R1
	MOVW  R1, Stack_Busy(R0)
	MOVD  R0, ret+8(FP)
	RET

none:
	MOVD ZR, ret+8(FP)
	RET

TEXT ·release(SB), NOSPLIT, $0-8
	MOVD  s+0(FP), R0
	STLRW ZR, (R0)
	RET
