//go:build linux || darwin || windows || freebsd

#include "go_asm.h"
#include "funcdata.h"
#include "textflag.h"
#include "context.h"
#include "context_arm64.h"

#define g_m 48

// redirect makes an interrupted context resume at land, if the fault is ours.
//
// In: R8 the registers, R9 the cause, R10 the faulting address.
// Out: R11 is 0 if the fault is not ours, R12 is the stack or 0. Clobbers only
// R11 to R17, and uses no stack.
TEXT redirect<>(SB), NOSPLIT|NOFRAME, $0
	MOVD R27, R17 // callee-saved, and the assembler's way to globals
	MOVD CONTEXT_SP(R8), R13
	MOVD $·stacks(SB), R12
	LDAR (R12), R12

nextStack:
	CBZ  R12, notOnStack
	MOVD extent_low(R12), R11
	CMP  R11, R13
	BLO  otherStack
	MOVD extent_stack(R12), R11
	CMP  R11, R13
	BLS  onStack

otherStack:
	MOVD extent_next(R12), R12
	JMP  nextStack

onStack:
	MOVD R11, R12
	MOVD Stack_GoSP(R12), R14
	MOVD Stack_GoPC(R12), R15
	MOVD Stack_GoBP(R12), R16
	MOVD Stack_G(R12), R11
	CBZ  R11, ours
	MOVD R11, CONTEXT_G(R8)
	JMP  ours

notOnStack:
	MOVD CONTEXT_PC(R8), R14
	MOVD $·codes(SB), R12
	LDAR (R12), R12

nextCode:
	CBZ  R12, notOurs
	MOVD code_start(R12), R11
	CMP  R11, R14
	BLO  otherCode
	MOVD code_end(R12), R11
	CMP  R11, R14
	BLO  inCode

otherCode:
	MOVD code_next(R12), R12
	JMP  nextCode

inCode:
	// Only goroutines run registered code, and it leaves g alone.
	MOVD ·markOffset(SB), R11
	CBZ  R11, notOurs
	MOVD CONTEXT_G(R8), R14
	MOVD g_m(R14), R14
	ADD  R14, R11
	LDP  (R11), (R14, R15)
	MOVD $0, R16           // the caller's frame pointer is lost: end the chain
	CBNZ R14, noStack

	MOVBU code_isStub(R12), R11
	CBZ   R11, notOurs
	MOVD  R13, R14
	LDP   CONTEXT_FP(R8), (R16, R15)

noStack:
	MOVD $0, R12

ours:
	STP  (R9, R10), CONTEXT_R0(R8)
	MOVD CONTEXT_PC(R8), R11
	STP  (R11, R13), CONTEXT_R2(R8)
	STP  (R12, R14), CONTEXT_R4(R8)
	STP  (R16, R15), CONTEXT_FP(R8)
	MOVD $land<>(SB), R11
	MOVD R11, CONTEXT_PC(R8)
	MOVD R17, R27
	RET

notOurs:
	MOVD $0, R11
	MOVD R17, R27
	RET

// land has report's arguments in R0 to R4, and Go's stack pointer in R5.
TEXT land<>(SB), NOSPLIT|NOFRAME|TOPFRAME, $0
	MOVD R5, RSP

#ifdef GOOS_windows
	CBZ   R4, goroutine
	MOVWU Stack_Blocking(R4), R5
	CMP   $const_InSyscallN, R5
	BNE   goroutine

	// This is the thread's own stack, from which only a callback leads to Go.
	SUB  $16, RSP
	MOVD ·reportCallback(SB), R5
	CALL (R5)

goroutine:
#endif
	JMP resume<>(SB)

// resume is entered as if Go had called it.
// Its arguments lie below the frame of a call that gave way, which the collector may be reading.
TEXT resume<>(SB), NOSPLIT, $304-0 // GaveWayFrame + 48
	NO_LOCAL_POINTERS
	STP  (R0, R1), 8(RSP)
	STP  (R2, R3), 24(RSP)
	MOVD R4, 40(RSP)
	MOVD ·markOffset(SB), R1
	CBZ  R1, unmarked
	MOVD g_m(g), R0
	MOVD ZR, (R0)(R1)
	MOVD ·libcallOffset(SB), R1
	CBZ  R1, unmarked
	ADD  R1, R0
	MOVD ZR, 8(R0)

unmarked:
	CBZ   R4, report
	MOVWU Stack_Blocking(R4), R0
	CBZ   R0, report
	MOVD  ·exitSyscall(SB), R26
	MOVD  (R26), R0
	CALL  (R0)

report:
	CALL ·report(SB)
	UNDEF

#ifdef GOOS_windows

// handler is a vectored exception handler. It keeps R27 and the link register
// in R6 and R7.
TEXT handler<>(SB), NOSPLIT|NOFRAME|TOPFRAME, $0
	MOVD  R27, R6
	MOVD  R30, R7
	MOVD  POINTERS_CONTEXT(R0), R8
	REGISTERS(R8, R8)
	MOVD  POINTERS_RECORD(R0), R1
	MOVWU RECORD_CODE(R1), R9
	MOVD  RECORD_ADDRESS(R1), R10
	MOVD  $·fatalCodes(SB), R1
	MOVD  $0, R0                   // EXCEPTION_CONTINUE_SEARCH

nextCause:
	MOVWU.P 4(R1), R2
	CBZ     R2, done
	CMP     R2, R9
	BNE     nextCause
	CALL    redirect<>(SB)
	CBZ     R11, done

	CBZ  R12, land
	MOVD (Stack_TEB+0)(R12), R1
	CBZ  R1, land
	MOVD R1, TEB_BASE(R18_PLATFORM)
	MOVD (Stack_TEB+8)(R12), R1
	MOVD R1, TEB_LIMIT(R18_PLATFORM)
	MOVD (Stack_TEB+16)(R12), R1
	MOVD R1, TEB_DEALLOCATION(R18_PLATFORM)

land:
	// Control Flow Guard resumes only with an SP in the thread's own stack.
	MOVD TEB_BASE(R18_PLATFORM), R1
	SUB  $64, R1
	MOVD R1, CONTEXT_SP(R8)
	MOVD $-1, R0                    // EXCEPTION_CONTINUE_EXECUTION

done:
	MOVD R6, R27
	MOVD R7, R30
	RET

// continuer keeps Go's last continue handler from treating a fault that handler
// took as a crash.
TEXT continuer<>(SB), NOSPLIT|NOFRAME|TOPFRAME, $0
	MOVD  POINTERS_CONTEXT(R0), R0
	REGISTERS(R0, R0)
	MOVD  CONTEXT_PC(R0), R0
	MOVD  $land<>(SB), R1
	CMP   R0, R1
	CSETM EQ, R0
	RET

DATA ·continuerAddress(SB)/8, $continuer<>(SB)
GLOBL ·continuerAddress(SB), NOPTR, $8

#else

// handler is void handler(int signal, siginfo_t *, ucontext_t *). It passes on
// what is not ours by a jump, with its arguments and stack as they came.
TEXT handler<>(SB), NOSPLIT|NOFRAME|TOPFRAME, $0
	MOVWU R0, R9

#ifndef GOOS_darwin
	MOVWU INFO_CODE(R1), R11
	SUBW  $1, R11
	MOVD  $CODE_LAST, R12
	CMP   R12, R11
	BHS   chain
#endif

	REGISTERS(R2, R8)
	MOVD INFO_ADDRESS(R1), R10
	MOVD R30, R7
	CALL redirect<>(SB)
	MOVD R7, R30
	CBZ  R11, chain

	// Leave no SP in the guard, or a misaligned one, for the kernel to restore.
	MOVD R14, CONTEXT_SP(R8)
	RET

chain:
	MOVD R27, R17
	MOVD $·previous(SB), R11
	MOVD R17, R27
	MOVD (R11)(R9<<3), R16
	JMP  (R16)

#endif

DATA ·handlerAddress(SB)/8, $handler<>(SB)
GLOBL ·handlerAddress(SB), NOPTR, $8
