//go:build linux || darwin || freebsd

#include "go_asm.h"
#include "textflag.h"
#include "context.h"
#include "context_arm64.h"

// With a literal 0, vet takes restoring the frame pointer for clobbering it.
#define NO_FRAME 0

// interrupt is void handler(int signal, siginfo_t *, ucontext_t *). It calls onInterrupt, and
// then jumps to the next handler with its arguments, stack and callee-saved registers as they came.
// Its frame holds two words for Go's callee, the Registers, and then those.
TEXT interrupt<>(SB), NOSPLIT|NOFRAME|TOPFRAME, $NO_FRAME
	SUB   $240, RSP
	MOVD  R0, 56(RSP)
	STP   (R1, R2), 64(RSP)
	STP   (R19, R20), 80(RSP)
	STP   (R21, R22), 96(RSP)
	STP   (R23, R24), 112(RSP)
	STP   (R25, R26), 128(RSP)
	STP   (R27, g), 144(RSP)
	STP   (R29, R30), 160(RSP)
	FSTPD (F8, F9), 176(RSP)
	FSTPD (F10, F11), 192(RSP)
	FSTPD (F12, F13), 208(RSP)
	FSTPD (F14, F15), 224(RSP)
	REGISTERS(R2, R8)
	ADD   $16, RSP, R0
	LDP   CONTEXT_SP(R8), (R2, R1)
	STP   (R1, R2), Registers_PC(R0)
	LDP   CONTEXT_FP(R8), (R1, R2)
	STP   (R1, R2), Registers_FP(R0)
	MOVD  CONTEXT_G(R8), R1
	MOVD  R1, Registers_G(R0)
	MOVD  $noGoroutine<>(SB), g
	MOVD  ·onInterrupt(SB), R26
	MOVD  (R26), R1
	CALL  (R1)
	MOVD  ·nextInterrupt(SB), R16
	MOVD  56(RSP), R0
	LDP   64(RSP), (R1, R2)
	LDP   80(RSP), (R19, R20)
	LDP   96(RSP), (R21, R22)
	LDP   112(RSP), (R23, R24)
	LDP   128(RSP), (R25, R26)
	LDP   144(RSP), (R27, g)
	LDP   160(RSP), (R29, R30)
	FLDPD 176(RSP), (F8, F9)
	FLDPD 192(RSP), (F10, F11)
	FLDPD 208(RSP), (F12, F13)
	FLDPD 224(RSP), (F14, F15)
	ADD   $240, RSP
	JMP   (R16)

// These zeros pass any stack check.
GLOBL noGoroutine<>(SB), NOPTR, $32

DATA ·interruptAddress(SB)/8, $interrupt<>(SB)
GLOBL ·interruptAddress(SB), NOPTR, $8
