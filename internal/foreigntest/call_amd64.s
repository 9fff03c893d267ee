//go:build linux || darwin || windows || freebsd

#include "go_asm.h"
#include "textflag.h"
#include "functions.h"

// The frame's address stays in BX, and Go's SP in R12. The other callee-saved
// registers hold copies of BX.
TEXT ·call(SB), NOSPLIT|NOFRAME, $0-8
	MOVQ  f+0(FP), BX
	MOVQ  (TLS), R14
	MOVQ  48(R14), R8
	MOVQ  R8, frame_thread(BX)
	MOVQ  frame_pool(BX), R9
	TESTQ R9, R9
	JZ    mark
	MOVQ  frame_p(BX), AX
	MOVQ  (R8)(AX*1), AX
	MOVL  (AX), AX
	CMPL  AX, $const_slots
	JCC   done
	MOVQ  (R9)(AX*8), AX
	CMPL  (AX), $0
	JNE   done
	MOVQ  AX, frame_stack(BX)

mark:
	MOVQ  frame_mark(BX), AX
	TESTQ AX, AX
	JZ    switch
	MOVQ  (SP), CX
	LEAQ  f+0(FP), DX
	MOVQ  CX, 8(R8)(AX*1)
	MOVQ  DX, (R8)(AX*1)
	MOVQ  frame_libcall(BX), AX
	TESTQ AX, AX
	JZ    switch
	MOVQ  R14, 16(R8)(AX*1)
	MOVQ  CX, (R8)(AX*1)
	MOVQ  DX, 8(R8)(AX*1)

switch:
	MOVQ  SP, R12
	MOVQ  frame_stack(BX), AX
	TESTQ AX, AX
	JZ    call
	MOVQ  SP, const_goSP(AX)
	MOVQ  BP, const_goBP(AX)
	MOVQ  AX, SP

call:
	ANDQ $~15, SP
	MOVQ BP, frame_damage(BX)
	MOVQ BX, R13
	MOVQ BX, R14
	MOVQ BX, R15
	MOVQ frame_a(BX), DI
	MOVQ frame_b(BX), SI
	MOVQ frame_c(BX), DX
	MOVQ frame_function(BX), AX
	CALL AX
	MOVQ R12, SP
	MOVQ AX, frame_result(BX)
	XORQ BX, R13
	XORQ BX, R14
	XORQ BX, R15
	ORQ  R14, R13
	ORQ  R15, R13
	XORQ BP, frame_damage(BX)
	ORQ  R13, frame_damage(BX)

	MOVQ  frame_thread(BX), R8
	MOVQ  frame_mark(BX), AX
	TESTQ AX, AX
	JZ    done
	MOVQ  $0, (R8)(AX*1)
	MOVQ  frame_libcall(BX), AX
	TESTQ AX, AX
	JZ    done
	MOVQ  $0, 8(R8)(AX*1)

done:
	RET

TEXT dig<>(SB), NOSPLIT|NOFRAME|TOPFRAME, $0
	MOVQ SP, DX
	MOVQ SP, CX
	SUBQ DI, CX
	XORL AX, AX

down:
	LEAQ -1024(SP), SP
	MOVQ SI, (SP)
	CMPQ SP, CX
	JHI  down

up:
	CMPQ SI, (SP)
	JEQ  2(PC)
	INCQ AX
	LEAQ 1024(SP), SP
	CMPQ SP, DX
	JNE  up
	RET

TEXT load<>(SB), NOSPLIT|NOFRAME|TOPFRAME, $0
	MOVQ (DI), AX
	RET

TEXT illegal<>(SB), NOSPLIT|NOFRAME|TOPFRAME, $0
	UD2

TEXT trap<>(SB), NOSPLIT|NOFRAME|TOPFRAME, $0
	BYTE $0xcc
	RET

TEXT divide<>(SB), NOSPLIT|NOFRAME|TOPFRAME, $0
	XORL DX, DX
	DIVQ DI
	RET
