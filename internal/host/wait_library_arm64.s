//go:build darwin || windows

#include "textflag.h"

#define g_m 48
#define m_g0 0

// Nothing else uses g0's stack while its thread runs a goroutine's assembly.
TEXT ·callOnSystemStack(SB), NOSPLIT|NOFRAME, $0-40
	MOVD offset+0(FP), R3
	MOVD function+8(FP), R4
	MOVD a+16(FP), R0
	MOVD b+24(FP), R1
	MOVD c+32(FP), R2
	MOVD g_m(g), R5
	MOVD m_g0(R5), R5
	MOVD (R5)(R3), R5
	SUB  $16, R5            // Go keeps a frame pointer below SP
	AND  $~15, R5
	MOVD RSP, R19
	MOVD R30, R20
	MOVD R5, RSP
	CALL (R4)
	MOVD R19, RSP
	MOVD R20, R30
	RET
