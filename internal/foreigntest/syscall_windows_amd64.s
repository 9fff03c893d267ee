#include "go_asm.h"
#include "textflag.h"

#define SWAP(field, saved, new) MOVQ field(GS), AX; MOVQ AX, (const_teb+saved)(BX); MOVQ new, field(GS)
#define RESTORE(field, saved) MOVQ (const_teb+saved)(BX), CX; MOVQ CX, field(GS)

// The saved registers go in the 32 bytes that the caller leaves free.
TEXT switch<>(SB), NOSPLIT|NOFRAME|TOPFRAME, $0
	MOVQ BX, 8(SP)
	MOVQ DI, 16(SP)
	MOVQ CX, BX
	MOVQ R8, DI
	MOVQ SP, const_goSP(BX)
	LEAQ const_top(BX), R8
	MOVQ const_limit(BX), R9
	SWAP(0x08, 0, R8)
	SWAP(0x10, 8, R9)
	SWAP(0x1478, 16, R9)
	MOVQ BX, SP
	CALL DX
	MOVQ const_goSP(BX), SP
	RESTORE(0x08, 0)
	RESTORE(0x10, 8)
	RESTORE(0x1478, 16)
	MOVQ 8(SP), BX
	MOVQ 16(SP), DI
	RET

DATA ·fromWindows(SB)/8, $switch<>(SB)
GLOBL ·fromWindows(SB), NOPTR, $8
