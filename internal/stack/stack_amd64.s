//go:build linux && amd64

#include "go_asm.h"
#include "funcdata.h"
#include "textflag.h"
#include "context_amd64.h"

#define g_m 48

// Assembly is never preempted, so the P stays ours throughout.
TEXT ·claimFree(SB), NOSPLIT, $0-16
	MOVQ  p+0(FP), AX
	MOVQ  Pool_pOffset(AX), BX
	TESTQ BX, BX
	JZ    none
	MOVQ  (TLS), CX
	MOVQ  g_m(CX), CX
	MOVQ  (CX)(BX*1), CX
	MOVL  (CX), CX
	CMPL  CX, $const_Slots
	JCC   none
	MOVQ  Pool_Slots(AX)(CX*8), AX
	CMPL  Stack_Busy(AX), $const_free
	JNE   none
	MOVL  $const_owned, Stack_Busy(AX)
	MOVQ  AX, ret+8(FP)
	RET

none:
	MOVQ $0, ret+8(FP)
	RET

// redirect makes an interrupted context resume in Go, if the fault is ours.
//
// In: R8 the registers, R9 the cause, R10 the faulting address.
// Out: AX is 0 if the fault is not ours. Clobbers only AX, CX and R11, and uses
// no stack.
TEXT redirect<>(SB), NOSPLIT|NOFRAME, $0
	MOVQ CONTEXT_SP(R8), CX
	LEAQ ·stacks(SB), R11
	MOVQ (R11), R11

nextStack:
	TESTQ R11, R11
	JZ    notOnStack
	CMPQ  CX, Stack_guard(R11)
	JCS   otherStack
	CMPQ  CX, R11
	JLS   onStack

otherStack:
	MOVQ Stack_next(R11), R11
	JMP  nextStack

onStack:
	MOVQ Stack_GoBP(R11), AX
	MOVQ AX, CONTEXT_BP(R8)
	MOVQ Stack_GoSP(R11), AX
	JMP  ours

notOnStack:
	MOVQ CONTEXT_PC(R8), CX
	LEAQ ·codes(SB), R11
	MOVQ (R11), R11

nextCode:
	TESTQ R11, R11
	JZ    notOurs
	CMPQ  CX, code_start(R11)
	JCS   otherCode
	CMPQ  CX, code_end(R11)
	JCS   inCode

otherCode:
	MOVQ code_next(R11), R11
	JMP  nextCode

inCode:
	// Only goroutines run registered code, so there is a g.
	LEAQ  ·markOffset(SB), CX
	MOVQ  (CX), CX
	TESTQ CX, CX
	JZ    notOurs
	MOVQ  (TLS), AX
	ADDQ  g_m(AX), CX
	MOVQ  (CX), AX
	TESTQ AX, AX
	JZ    notOurs
	SUBQ  $8, AX
	MOVQ  8(CX), CX
	MOVQ  CX, (AX)          // the return address, should the fault have hit it
	XORL  R11, R11
	MOVQ  R11, CONTEXT_BP(R8) // the caller's is lost: end the chain

ours:
	MOVQ R9, CONTEXT_AX(R8)
	MOVQ R10, CONTEXT_BX(R8)
	MOVQ CONTEXT_PC(R8), CX
	MOVQ CX, CONTEXT_CX(R8)
	MOVQ CONTEXT_SP(R8), CX
	MOVQ CX, CONTEXT_DI(R8)
	MOVQ R11, CONTEXT_SI(R8)
	MOVQ AX, CONTEXT_SP(R8)
	LEAQ resume<>(SB), AX
	MOVQ AX, CONTEXT_PC(R8)
	RET

notOurs:
	XORL AX, AX
	RET

// resume is entered as if Go had called it, with faulted's arguments in AX, BX,
// CX, DI and SI. The call's ABI wrapper restores R14 and X15.
TEXT resume<>(SB), NOSPLIT, $40-0
	NO_LOCAL_POINTERS
	CLD
	MOVQ  AX, 0(SP)
	MOVQ  BX, 8(SP)
	MOVQ  CX, 16(SP)
	MOVQ  DI, 24(SP)
	MOVQ  SI, 32(SP)
	MOVQ  ·markOffset(SB), CX
	TESTQ CX, CX
	JZ    report
	MOVQ  (TLS), AX
	MOVQ  g_m(AX), AX
	MOVQ  $0, (AX)(CX*1)
	MOVQ  ·libcallOffset(SB), CX
	TESTQ CX, CX
	JZ    report
	MOVQ  $0, 8(AX)(CX*1)

report:
	CALL ·faulted(SB)
	INT  $3

// handler is void handler(int signal, siginfo_t *, ucontext_t *). It passes on
// what is not ours by a jump, with its arguments and stack as they came.
TEXT handler<>(SB), NOSPLIT|NOFRAME|TOPFRAME, $0
	IF_SENT(SI, chain)
	REGISTERS(DX, R8)
	MOVL  DI, R9
	MOVQ  INFO_ADDRESS(SI), R10
	CALL  redirect<>(SB)
	TESTQ AX, AX
	JZ    chain
	RET

chain:
	LEAQ ·previous(SB), AX
	MOVL DI, CX
	MOVQ (AX)(CX*8), AX
	JMP  AX

TEXT ·handlerAddress(SB), NOSPLIT, $0-8
	LEAQ handler<>(SB), AX
	MOVQ AX, ret+0(FP)
	RET
