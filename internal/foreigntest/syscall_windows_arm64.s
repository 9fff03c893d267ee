#include "go_asm.h"
#include "textflag.h"

#define SWAP(field, saved, new) MOVD field(R18_PLATFORM), R9; MOVD R9, (const_teb+saved)(R19); MOVD new, field(R18_PLATFORM)
#define RESTORE(field, saved) MOVD (const_teb+saved)(R19), R9; MOVD R9, field(R18_PLATFORM)

// switch has Windows' convention: R0 is a stack that the caller owns, R1 the
// function and R2 its argument. R19, which the function preserves, holds the stack;
// the caller's R19 and return address wait on the stack that it came from.
TEXT switch<>(SB), NOSPLIT|NOFRAME|TOPFRAME, $0
	SUB  $16, RSP
	STP  (R19, R30), (RSP)
	MOVD R0, R19
	MOVD R2, R0
	MOVD RSP, R2
	MOVD R2, const_goSP(R19)
	ADD  $const_top, R19, R2
	MOVD const_limit(R19), R3
	SWAP(0x08, 0, R2)
	SWAP(0x10, 8, R3)
	SWAP(0x1478, 16, R3)
	MOVD R19, RSP
	CALL (R1)
	MOVD const_goSP(R19), R2
	MOVD R2, RSP
	RESTORE(0x08, 0)
	RESTORE(0x10, 8)
	RESTORE(0x1478, 16)
	LDP  (RSP), (R19, R30)
	ADD  $16, RSP
	RET

DATA ·fromWindows(SB)/8, $switch<>(SB)
GLOBL ·fromWindows(SB), NOPTR, $8
