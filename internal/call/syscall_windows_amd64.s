#include "textflag.h"

#define SAVE(move, register, at) move register, at(SP)
#define RESTORE(move, register, at) move at(SP), register

// EACH names what Windows expects to be kept and switchTo does not keep.
#define EACH(do) \
	do(MOVQ, BX, 16); do(MOVQ, DI, 24); do(MOVQ, SI, 32); do(MOVQ, R12, 40); \
	do(MOVQ, R13, 48); do(MOVQ, R14, 56); do(MOVQ, R15, 64); \
	do(MOVUPS, X6, 72); do(MOVUPS, X7, 88); do(MOVUPS, X8, 104); do(MOVUPS, X9, 120); \
	do(MOVUPS, X10, 136); do(MOVUPS, X11, 152); do(MOVUPS, X12, 168); do(MOVUPS, X13, 184); \
	do(MOVUPS, X14, 200); do(MOVUPS, X15, 216)

// fromWindows runs on the thread's own stack.
TEXT fromWindows<>(SB), NOSPLIT|TOPFRAME, $232
	EACH(SAVE)
	MOVQ CX, 0(SP)
	MOVQ DX, 8(SP)
	CALL ·switchTo(SB)
	EACH(RESTORE)
	RET

DATA ·switchFromWindows(SB)/8, $fromWindows<>(SB)
GLOBL ·switchFromWindows(SB), NOPTR, $8
