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

// MARK and UNMARK take the m of the goroutine in R14, and a register with markOffset, which they may change.
#ifdef GOOS_windows
#define MARK(m, offset, pc, sp) \
	MOVQ pc, mark_pc(m)(offset*1); MOVQ sp, mark_sp(m)(offset*1); MOVQ ·libcallOffset(SB), offset; \
	MOVQ R14, 16(m)(offset*1); MOVQ pc, (m)(offset*1); MOVQ sp, 8(m)(offset*1)
#define UNMARK(m, offset) MOVQ $0, mark_sp(m)(offset*1); MOVQ ·libcallOffset(SB), offset; MOVQ $0, 8(m)(offset*1)
#else
#define MARK(m, offset, pc, sp) MOVQ pc, mark_pc(m)(offset*1); MOVQ sp, mark_sp(m)(offset*1)
#define UNMARK(m, offset) MOVQ $0, mark_sp(m)(offset*1)
#endif

// While a call is paused the CPU expects the next return to be Rust's, and relay keeps it so.
#define RETURN_BY_JUMP MOVQ (SP), AX; ADDQ $8, SP; JMP AX

// RESTORE_RUST loads what pause saved at the address in r.
#define RESTORE_RUST(r) MOVQ (r), BX; MOVQ 8(r), BP; MOVQ 16(r), R12; MOVQ 24(r), R13; MOVQ 32(r), R14; MOVQ 40(r), R15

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
	MOVQ stackHeader_Request(R13), SI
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
	MARK(CX, BX, DX, SI)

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
	RESTORE_RUST(R11)
	RET

// pause is void pause(top, request), called by Rust. It saves what a C function
// must keep in the red zone, which signal handlers leave alone. The rest is leave,
// in a straight line for the usual case: a marked call that Go code made.
TEXT pause<>(SB), NOSPLIT|NOFRAME|TOPFRAME, $NO_FRAME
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
	MOVQ stackHeader_GoSP(R13), SP
	MOVQ stackHeader_GoBP(R13), BP
	MOVQ ·markOffset(SB), BX
	TESTQ BX, BX
	JZ   unusual
	CMPL stackHeader_Blocking(R13), $0
	JNE  unusual
	CMPL stackHeader_Busy(R13), $1
	JNE  unusual
	MOVQ (TLS), R14
	XORPS X15, X15
	MOVQ g_m(R14), CX
	UNMARK(CX, BX)
	RETURN_BY_JUMP

unusual:
	JMP leave<>(SB)

// finish takes over when a shim has returned AX and DX on the stack in R13.
TEXT finish<>(SB), NOSPLIT|NOFRAME|TOPFRAME, $0
	MOVQ AX, stackHeader_Value(R13)
	MOVQ DX, stackHeader_Status(R13)
	MOVQ $0, stackHeader_Request(R13)
	JMP  leave<>(SB)

// leave goes from the Rust stack in R13 back to the goroutine that switched to
// it, on the same thread. If switchTo did, it returns for that, with R13 as it
// was and the request in SI. If a stub did, it claims the stack and enters the slow
// path in the stub's place. The call can give way until the first instruction is done.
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
	MOVQ  stackHeader_Request(R13), SI
	TESTQ SI, SI
	JNE   jump
	RET

jump:
	RETURN_BY_JUMP

gaveWay:
	LEAQ regained<>(SB), R12
	MOVQ ·regain(SB), BX
	JMP  BX

unmark:
	UNMARK(CX, BX)
	CMPL stackHeader_Busy(R13), $1
	JEQ  return
	MOVL $1, stackHeader_Busy(R13)
	MOVQ R13, R12
	JMP  enter<>(SB)

// Linux's x87 control word. With Windows', which rounds to 53 bits, printf and strtod go wrong.
// It is left set: Go does not use that unit.
DATA x87Control<>+0(SB)/2, $0x37f
GLOBL x87Control<>(SB), RODATA|NOPTR, $2

DATA ·routines+0(SB)/8, $slow<>(SB)
DATA ·routines+8(SB)/8, $finish<>(SB)
DATA ·routines+16(SB)/8, $late<>(SB)
DATA ·routines+24(SB)/8, $pause<>(SB)
DATA ·routines+32(SB)/8, $rejoin<>(SB)
GLOBL ·routines(SB), NOPTR, $48

#include "blocking_amd64.h"
#include "relay_amd64.h"
#include "seat_amd64.h"
