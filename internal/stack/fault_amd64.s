//go:build linux || darwin || windows || freebsd

#include "go_asm.h"
#include "funcdata.h"
#include "textflag.h"
#include "context.h"
#include "context_amd64.h"

#define g_m 48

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
	CMPQ  CX, extent_low(R11)
	JCS   otherStack
	CMPQ  CX, extent_stack(R11)
	JLS   onStack

otherStack:
	MOVQ extent_next(R11), R11
	JMP  nextStack

onStack:
	MOVQ extent_stack(R11), R11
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
	JZ    frameless
	SUBQ  $8, AX
	MOVQ  8(CX), CX
	MOVQ  CX, (AX)          // the return address, should the fault have hit it
	XORL  R11, R11
	MOVQ  R11, CONTEXT_BP(R8) // the caller's is lost: end the chain
	JMP   ours

frameless:
	CMPB code_isStub(R11), $0
	JEQ  notOurs
	MOVQ CONTEXT_SP(R8), AX
	XORL R11, R11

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

// resume is entered as if Go had called it, with report's arguments in AX, BX,
// CX, DI and SI. The call's ABI wrapper restores R14 and X15.
// Its arguments lie below the frame of a call that gave way, which the collector may be reading.
TEXT resume<>(SB), NOSPLIT, $304-0 // GaveWayFrame + 48
	NO_LOCAL_POINTERS
	CLD
	MOVQ  AX, 0(SP)
	MOVQ  BX, 8(SP)
	MOVQ  CX, 16(SP)
	MOVQ  DI, 24(SP)
	MOVQ  SI, 32(SP)
	MOVQ  ·markOffset(SB), CX
	TESTQ CX, CX
	JZ    unmarked
	MOVQ  (TLS), AX
	MOVQ  g_m(AX), AX
	MOVQ  $0, (AX)(CX*1)
	MOVQ  ·libcallOffset(SB), CX
	TESTQ CX, CX
	JZ    unmarked
	MOVQ  $0, 8(AX)(CX*1)

unmarked:
	TESTQ SI, SI
	JZ    report
	CMPL  Stack_Blocking(SI), $0
	JEQ   report
	MOVQ  (TLS), R14
	XORPS X15, X15
	MOVQ  ·exitSyscall(SB), DX
	MOVQ  (DX), R12
	CALL  R12

report:
	CALL ·report(SB)
	INT  $3

#ifdef GOOS_windows

// handler is a vectored exception handler. It saves nothing, since it touches
// only registers that Windows lets a callee change.
TEXT handler<>(SB), NOSPLIT|NOFRAME|TOPFRAME, $0
	MOVQ POINTERS_CONTEXT(CX), R8
	MOVQ POINTERS_RECORD(CX), CX
	MOVL RECORD_CODE(CX), R9
	MOVQ RECORD_ADDRESS(CX), R10
	LEAQ ·fatalCodes(SB), CX

nextCause:
	MOVL  (CX), AX
	TESTL AX, AX
	JZ    done          // EXCEPTION_CONTINUE_SEARCH
	ADDQ  $4, CX
	CMPL  AX, R9
	JNE   nextCause
	CALL  redirect<>(SB)
	TESTQ AX, AX
	JZ    done

	MOVQ  CONTEXT_SI(R8), R11
	TESTQ R11, R11
	JZ    land
	MOVQ  (Stack_TEB+0)(R11), AX
	TESTQ AX, AX
	JZ    land
	MOVQ  AX, TEB_BASE(GS)
	MOVQ  (Stack_TEB+8)(R11), AX
	MOVQ  AX, TEB_LIMIT(GS)
	MOVQ  (Stack_TEB+16)(R11), AX
	MOVQ  AX, TEB_DEALLOCATION(GS)

land:
	// Control Flow Guard resumes only with an SP in the thread's own stack.
	MOVQ CONTEXT_SP(R8), AX
	MOVQ AX, CONTEXT_DX(R8)
	MOVQ TEB_BASE(GS), AX
	SUBQ $64, AX
	MOVQ AX, CONTEXT_SP(R8)
	LEAQ land<>(SB), AX
	MOVQ AX, CONTEXT_PC(R8)
	MOVL $-1, AX            // EXCEPTION_CONTINUE_EXECUTION

done:
	RET

// land has resume's arguments, and its stack pointer in DX.
TEXT land<>(SB), NOSPLIT|NOFRAME|TOPFRAME, $0
	MOVQ  DX, SP
	TESTQ SI, SI
	JZ    goroutine
	CMPL  Stack_Blocking(SI), $const_InSyscallN
	JNE   goroutine

	// This is the thread's own stack, from which only a callback leads to Go.
	ANDQ $~15, SP
	SUBQ $48, SP
	MOVQ SI, 32(SP)
	MOVQ DI, R9
	MOVQ CX, R8
	MOVQ BX, DX
	MOVQ AX, CX
	MOVQ ·reportCallback(SB), AX
	CALL AX

goroutine:
	JMP resume<>(SB)

// continuer keeps Go's last continue handler from treating a fault that handler
// took as a crash.
TEXT continuer<>(SB), NOSPLIT|NOFRAME|TOPFRAME, $0
	MOVQ POINTERS_CONTEXT(CX), CX
	LEAQ land<>(SB), DX
	XORL AX, AX
	CMPQ DX, CONTEXT_PC(CX)
	JNE  2(PC)
	DECL AX
	RET

DATA ·continuerAddress(SB)/8, $continuer<>(SB)
GLOBL ·continuerAddress(SB), NOPTR, $8

#else

// handler is void handler(int signal, siginfo_t *, ucontext_t *). It passes on
// what is not ours by a jump, with its arguments and stack as they came.
TEXT handler<>(SB), NOSPLIT|NOFRAME|TOPFRAME, $0
#ifndef GOOS_darwin
	MOVL INFO_CODE(SI), AX
	DECL AX
	CMPL AX, $CODE_LAST
	JCC  chain
#endif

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

#endif

DATA ·handlerAddress(SB)/8, $handler<>(SB)
GLOBL ·handlerAddress(SB), NOPTR, $8
