#include "textflag.h"

#ifdef GOOS_windows
#define ARG0 CX
#define ARG1 DX
#else
#define ARG0 DI
#define ARG1 SI
#endif

// Both rely on C touching no stack but its return address.

TEXT ·FloorAdd(SB), NOSPLIT|NOFRAME, $0-20
	MOVQ fn+0(FP), AX
	MOVL a+8(FP), ARG0
	MOVL b+12(FP), ARG1
	CALL AX
	MOVL AX, ret+16(FP)
	RET

TEXT ·FloorPointers(SB), NOSPLIT|NOFRAME, $0-24
	MOVQ fn+0(FP), AX
	MOVQ a+8(FP), ARG0
	MOVQ b+16(FP), ARG1
	CALL AX
	RET
