//go:build darwin || windows

#include "textflag.h"

#define g_m 48
#define m_g0 0

// Nothing else uses g0's stack while its thread runs a goroutine's assembly.
TEXT ·callOnSystemStack(SB), NOSPLIT|NOFRAME, $0-40
	MOVQ offset+0(FP), CX
	MOVQ function+8(FP), R11
	MOVQ a+16(FP), DI
	MOVQ b+24(FP), SI
	MOVQ c+32(FP), DX
	MOVQ (TLS), AX
	MOVQ g_m(AX), AX
	MOVQ m_g0(AX), AX
	MOVQ (AX)(CX*1), AX
	ANDQ $~15, AX
	MOVQ SP, BX
	MOVQ AX, SP
	CALL R11
	MOVQ BX, SP
	RET
