#include "textflag.h"

// fromWindows runs on the thread's own stack. It saves what Windows expects to
// be kept and switchTo does not keep.
TEXT fromWindows<>(SB), NOSPLIT|TOPFRAME, $160
	STP   (R0, R1), 8(RSP)
	STP   (R19, R20), 24(RSP)
	STP   (R21, R22), 40(RSP)
	STP   (R23, R24), 56(RSP)
	STP   (R25, R26), 72(RSP)
	MOVD  R27, 88(RSP)
	FSTPD (F8, F9), 96(RSP)
	FSTPD (F10, F11), 112(RSP)
	FSTPD (F12, F13), 128(RSP)
	FSTPD (F14, F15), 144(RSP)
	CALL  ·switchTo(SB)
	LDP   24(RSP), (R19, R20)
	LDP   40(RSP), (R21, R22)
	LDP   56(RSP), (R23, R24)
	LDP   72(RSP), (R25, R26)
	MOVD  88(RSP), R27
	FLDPD 96(RSP), (F8, F9)
	FLDPD 112(RSP), (F10, F11)
	FLDPD 128(RSP), (F12, F13)
	FLDPD 144(RSP), (F14, F15)
	RET

DATA ·switchFromWindows(SB)/8, $fromWindows<>(SB)
GLOBL ·switchFromWindows(SB), NOPTR, $8
