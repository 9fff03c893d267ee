//go:build linux || darwin || windows || freebsd

#include "go_asm.h"
#include "textflag.h"

#define g_m 48

// Assembly is never preempted, so the P stays ours throughout.
TEXT ·claimFree(SB), NOSPLIT, $0-16
	MOVQ  p+0(FP), AX
	MOVQ  Pool_pOffset(AX), BX
	TESTQ BX, BX
	JZ    none
	MOVQ  (TLS), DX
	MOVQ  g_m(DX), CX
	MOVQ  (CX)(BX*1), CX
	MOVL  (CX), CX
	CMPL  CX, $const_Slots
	JCC   none
	MOVQ  Pool_Slots(AX)(CX*8), AX
	CMPQ  DX, Stack_User(AX)
	JNE   none
	CMPL  Stack_Busy(AX), $const_free
	JNE   none
	MOVL  $const_owned, Stack_Busy(AX)
	MOVQ  AX, ret+8(FP)
	RET

none:
	MOVQ $0, ret+8(FP)
	RET
