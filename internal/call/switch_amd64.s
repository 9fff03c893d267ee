//go:build linux || darwin || windows || freebsd

#include "go_asm.h"
#include "funcdata.h"
#include "textflag.h"

#define g_m 48

// With a literal 0, vet takes restoring the frame pointer for clobbering it.
#define NO_FRAME 0

// The profiler's mark in m.
#define mark_sp 0
#define mark_pc 8

// slow is called as a Go func whose closure, in DX, is an Entry.
TEXT slow<>(SB), NOSPLIT|NOFRAME, $0
	XORL R12, R12
	JMP  enter<>(SB)

// enter is slow with a Rust stack, or 0, in R12. Its frame holds the argument
// registers and then the results, none of which the collector needs to see.
TEXT enter<>(SB), NOSPLIT, $104
	NO_LOCAL_POINTERS
	MOVQ AX, 32(SP)
	MOVQ BX, 40(SP)
	MOVQ CX, 48(SP)
	MOVQ DI, 56(SP)
	MOVQ SI, 64(SP)
	MOVQ R8, 72(SP)
	MOVQ R9, 80(SP)
	MOVQ R10, 88(SP)
	MOVQ R11, 96(SP)
	MOVQ DX, AX
	LEAQ 32(SP), BX
	LEAQ rest+0(FP), CX
	MOVQ R12, DI
	MOVQ ·enterFunc(SB), DX
	MOVQ (DX), R12
	CALL R12
	MOVQ 32(SP), AX
	MOVQ 40(SP), BX
	MOVQ 48(SP), CX
	MOVQ 56(SP), DI
	MOVQ 64(SP), SI
	MOVQ 72(SP), R8
	MOVQ 80(SP), R9
	MOVQ 88(SP), R10
	RET

// rejoin takes over from an inline stub that gave way. Its shim returned AX and
// DX, CX is its Entry, and the caller's frame has any words that can be refused.
TEXT rejoin<>(SB), NOSPLIT|NOFRAME, $0
	LEAQ rejoined<>(SB), R12
	MOVQ ·regain(SB), BX
	JMP  BX

// rejoined may read beyond the call's own words. A goroutine's first frame leaves room for that.
TEXT rejoined<>(SB), NOSPLIT|NOFRAME, $0
	TESTQ DX, DX
	JNE   refused
	RET

refused:
	MOVQ CX, DX
	MOVQ 8(SP), AX
	MOVQ 16(SP), BX
	MOVQ 24(SP), CX
	MOVQ 32(SP), DI
	MOVQ 40(SP), SI
	MOVQ 48(SP), R8
	JMP  slow<>(SB)

// late returns for a stub of contract 1 or 2, whose results are in place, if its count of signals
// has changed by R12. The top bit says that it gave way, and its stack then has all but AX.
TEXT late<>(SB), NOSPLIT|NOFRAME, $0
	TESTL R12, R12
	JMI   gaveWay
	RET

gaveWay:
	LEAQ lateRegained<>(SB), R12
	MOVQ ·regain(SB), BX
	JMP  BX

TEXT lateRegained<>(SB), NOSPLIT|NOFRAME, $0
	MOVQ AX, stackHeader_Value(R13)
	MOVQ $0, stackHeader_Status(R13)
	MOVQ $0, stackHeader_Request(R13)
	JMP  regained<>(SB)

// regained is the rest of leave for a call that gave way, and has a processor again.
TEXT regained<>(SB), NOSPLIT|NOFRAME, $0
	CMPL stackHeader_Blocking(R13), $const_gaveWayInStub
	MOVL $0, stackHeader_Blocking(R13)
	JEQ  stub
	RET

stub:
	MOVQ stackHeader_Entry(R13), DX
	MOVQ R13, R12
	JMP  enter<>(SB)

// makeRoom is only its stack check.
TEXT ·makeRoom(SB), 0, $256-0
	NO_LOCAL_POINTERS
	RET

// switchTo returns by way of leave. It never comes back to its own frame after
// a call-out, so all that leave needs is in the stack's header.
TEXT ·switchTo(SB), NOSPLIT|NOFRAME, $0-16
	MOVQ  s+0(FP), R13
	MOVQ  shim+8(FP), AX
	MOVQ  SP, stackHeader_GoSP(R13)
	MOVQ  BP, stackHeader_GoBP(R13)
	MOVQ  ·markOffset(SB), BX
	TESTQ BX, BX
	JZ    switch
	MOVQ  (TLS), R14
	MOVQ  g_m(R14), CX
	CMPL  stackHeader_Blocking(R13), $0
	JEQ   mark

	// Other threads read the mark of one in a system call, and could see half of
	// it. Counting as a cgo call sends the profiler to the same place.
	MOVQ ·cgoOffset(SB), BX
	INCL (CX)(BX*1)
	JMP  switch

mark:
	MOVQ (SP), DX
	LEAQ s+0(FP), SI
	MOVQ DX, mark_pc(CX)(BX*1)
	MOVQ SI, mark_sp(CX)(BX*1)

#ifdef GOOS_windows
	MOVQ ·libcallOffset(SB), BX
	MOVQ R14, 16(CX)(BX*1)
	MOVQ DX, (CX)(BX*1)
	MOVQ SI, 8(CX)(BX*1)
#endif

switch:
#ifdef GOOS_windows
	FLDCW x87Control<>(SB)
#endif

	MOVQ  stackHeader_ForeignSP(R13), R11
	LEAQ  48(R11), SP
	TESTQ AX, AX
	JZ    resume
	MOVQ  (R11), DI
	MOVQ  8(R11), SI
	MOVQ  16(R11), DX
	MOVQ  24(R11), CX
	MOVQ  32(R11), R8
	MOVQ  40(R11), R9
	CALL  AX
	JMP   finish<>(SB)

resume:
	MOVQ (R11), BX
	MOVQ 8(R11), BP
	MOVQ 16(R11), R12
	MOVQ 24(R11), R13
	MOVQ 32(R11), R14
	MOVQ 40(R11), R15
	RET

// pause is void pause(top, request), called by Rust. It saves what a C function
// must keep in the red zone, which signal handlers leave alone.
TEXT pause<>(SB), NOSPLIT|NOFRAME|TOPFRAME, $0
	LEAQ -48(SP), AX
	MOVQ BX, (AX)
	MOVQ BP, 8(AX)
	MOVQ R12, 16(AX)
	MOVQ R13, 24(AX)
	MOVQ R14, 32(AX)
	MOVQ R15, 40(AX)
	LEAQ -const_headerOffset(DI), R13
	MOVQ AX, stackHeader_ForeignSP(R13)
	MOVQ SI, stackHeader_Request(R13)
	JMP  leave<>(SB)

// finish takes over when a shim has returned AX and DX on the stack in R13.
TEXT finish<>(SB), NOSPLIT|NOFRAME|TOPFRAME, $0
	MOVQ AX, stackHeader_Value(R13)
	MOVQ DX, stackHeader_Status(R13)
	MOVQ $0, stackHeader_Request(R13)
	JMP  leave<>(SB)

// leave goes from the Rust stack in R13 back to the goroutine that switched to
// it, on the same thread. If switchTo did, it returns for that. If a stub did,
// it claims the stack and enters the slow path in the stub's place. The call can
// give way until the first instruction is done.
TEXT leave<>(SB), NOSPLIT|NOFRAME|TOPFRAME, $NO_FRAME
	MOVQ  stackHeader_GoSP(R13), SP
	MOVQ  stackHeader_GoBP(R13), BP
	MOVQ  (TLS), R14
	XORPS X15, X15
	MOVQ  stackHeader_Entry(R13), DX
	MOVQ  ·markOffset(SB), BX
	TESTQ BX, BX
	JZ    return
	MOVQ  g_m(R14), CX
	CMPL  stackHeader_Blocking(R13), $0
	JEQ   unmark
	CMPL  stackHeader_Blocking(R13), $const_gaveWay
	JCC   gaveWay
	MOVQ  ·cgoOffset(SB), BX
	DECL  (CX)(BX*1)

return:
	CMPQ stackHeader_Request(R13), $0
	JNE  jump
	RET

jump:
	// The CPU expects the next return to be Rust's, and relay keeps it so.
	MOVQ (SP), AX
	ADDQ $8, SP
	JMP  AX

gaveWay:
	LEAQ regained<>(SB), R12
	MOVQ ·regain(SB), BX
	JMP  BX

unmark:
	MOVQ $0, mark_sp(CX)(BX*1)

#ifdef GOOS_windows
	MOVQ ·libcallOffset(SB), BX
	MOVQ $0, 8(CX)(BX*1)
#endif

	CMPL stackHeader_Busy(R13), $1
	JEQ  return
	MOVL $1, stackHeader_Busy(R13)
	MOVQ R13, R12
	JMP  enter<>(SB)

// relay is drive's loop for callbacks, arranged so that the CPU predicts every
// return: it enters switchTo by a jump, as leave comes back by one.
TEXT ·relay(SB), NOSPLIT, $16-16
	NO_LOCAL_POINTERS

answer:
	MOVQ  (TLS), R14
	XORPS X15, X15
	MOVQ  c+0(FP), AX
	MOVQ  s+8(FP), BX
	MOVQ  ·answerFunc(SB), DX
	MOVQ  (DX), R12
	CALL  R12
	TESTB AX, AX
	JZ    done
	MOVQ  s+8(FP), BX
	MOVQ  BX, 0(SP)
	MOVQ  $0, 8(SP)

	// Push the address after the jump: LEAQ 6(PC), AX and PUSHQ AX, unseen by the assembler.
	LONG $0x06058d48; LONG $0x50000000
	JMP  ·switchTo(SB)
	MOVQ s+8(FP), BX
	CMPQ stackHeader_Request(BX), $0
	JNE  answer

done:
	RET

// Linux's x87 control word. With Windows', which rounds to 53 bits, printf and strtod go wrong.
// It is left set: Go does not use that unit.
DATA x87Control<>+0(SB)/2, $0x37f
GLOBL x87Control<>(SB), RODATA|NOPTR, $2

DATA ·routines+0(SB)/8, $slow<>(SB)
DATA ·routines+8(SB)/8, $finish<>(SB)
DATA ·routines+16(SB)/8, $late<>(SB)
DATA ·routines+24(SB)/8, $pause<>(SB)
DATA ·routines+32(SB)/8, $rejoin<>(SB)
GLOBL ·routines(SB), NOPTR, $40

#include "blocking_amd64.h"
