//go:build linux || darwin || windows

#include "go_asm.h"
#include "textflag.h"
#include "entries.h"

// The macros have a stack's header in R13, Go's stack pointer in BX, the mark's
// address in R12 and the goroutine in R14, all of which C preserves. They change
// AX. ARGUMENTS moves the second to fourth of Go's argument registers to C's.

#ifdef GOOS_windows

#define SHADOW 32
#define MARK_SP 8
#define ARGUMENTS MOVQ DI, R8; MOVQ CX, DX; MOVQ BX, CX
#define MARK_REST MOVQ (BX), AX; MOVQ AX, (R12); MOVQ R14, 16(R12)

// Windows checks stack probes and exceptions against the thread's bounds.
#define ENTER_BOUNDS \
	MOVQ TEB_BASE(GS), AX;         MOVQ AX, (const_headerTEB+0)(R13);  \
	MOVQ TEB_LIMIT(GS), AX;        MOVQ AX, (const_headerTEB+8)(R13);  \
	MOVQ TEB_DEALLOCATION(GS), AX; MOVQ AX, (const_headerTEB+16)(R13); \
	MOVQ record_base(R13), AX;     MOVQ AX, TEB_BASE(GS);              \
	MOVQ record_limit(R13), AX;    MOVQ AX, TEB_LIMIT(GS);             \
	MOVQ AX, TEB_DEALLOCATION(GS)

#define LEAVE_BOUNDS \
	MOVQ (const_headerTEB+0)(R13), AX;  MOVQ AX, TEB_BASE(GS);  \
	MOVQ (const_headerTEB+8)(R13), AX;  MOVQ AX, TEB_LIMIT(GS); \
	MOVQ (const_headerTEB+16)(R13), AX; MOVQ AX, TEB_DEALLOCATION(GS)

#else

#define SHADOW 0
#define MARK_SP 0
#define ARGUMENTS MOVQ DI, DX; MOVQ CX, SI; MOVQ BX, DI
#define MARK_REST MOVQ (BX), AX; MOVQ AX, 8(R12)
#define ENTER_BOUNDS
#define LEAVE_BOUNDS

#endif

// The profiler reads the rest of the mark once its stack pointer is set.
#define MARK MARK_REST; LEAQ 8(BX), AX; MOVQ AX, MARK_SP(R12)
#define UNMARK MOVQ $0, MARK_SP(R12)

// SWITCH calls R11 on the stack.
#define SWITCH \
	MOVQ BX, const_headerSP(R13); \
	ENTER_BOUNDS;                 \
	LEAQ -SHADOW(R13), SP;        \
	CALL R11;                     \
	MOVQ BX, SP;                  \
	LEAVE_BOUNDS

// DISGUISE and REVEAL move a small number into smallNumbers, at R10, and back.
#define DISGUISE(r) LEAQ (R10)(r*1), R8; CMPQ r, $const_smallLimit; CMOVQCS R8, r
#define REVEAL(r) MOVQ r, R8; SUBQ R10, R8; CMPQ R8, $const_smallLimit; CMOVQCS R8, r

// toGo passes a call with the register ABI on to the func value in DX.
TEXT toGo<>(SB), NOSPLIT|NOFRAME, $0
	LEAQ ·smallNumbers(SB), R10
	DISGUISE(BX)
	DISGUISE(CX)
	DISGUISE(DI)
	MOVQ (DX), R11
	JMP  R11

// switched has the register ABI: AX, BX, CX and DI are fn, a, b and c. It leaves
// them alone until it knows that the current P owns the stack.
TEXT switched<>(SB), NOSPLIT|NOFRAME, $0
	PCALIGN $64
	LEAQ  ·entryTable(SB), R10
	MOVL  R14, R13
	SHRL  $const_cacheShift, R13
	ANDL  $(const_cacheSize-1), R13
	MOVQ  Table_cache(R10)(R13*8), R13
	TESTQ R13, R13
	JEQ   missed
	MOVQ  const_offsetM(R14), R12
	MOVWLZX const_tableP(R10), R11
	MOVQ  (R12)(R11*1), R11
	CMPQ  R11, record_owner(R13)
	JNE   missed

	// Without this a loop of calls would hardly ever be preempted.
	CMPQ  SP, const_offsetGuard(R14)
	JLS   missed
	TESTQ AX, AX
	JEQ   missed

	// Should the call give way, entryWay shows these to the collector.
	MOVQ BX, 16(SP)
	MOVQ CX, 24(SP)
	MOVQ DI, 32(SP)
	MOVQ AX, R11
	ARGUMENTS
	MOVQ SP, BX
	MOVL const_tableMark(R10), AX
	ADDQ AX, R12
	MARK
	SWITCH
	UNMARK
	XORPS X15, X15
	CMPL  const_headerBlocking(R13), $0
	JNE   gaveWay
	RET

gaveWay:
	JMP gaveWay<>(SB)

missed:
	MOVQ ·switchedMissed(SB), DX
	JMP  toGo<>(SB)

// gaveWay returns for a stub whose call gave way, and whose stack pointer is Go's again.
TEXT gaveWay<>(SB), NOSPLIT|NOFRAME, $0
	LEAQ return<>(SB), R12
	MOVQ ·regain(SB), AX
	JMP  AX

TEXT return<>(SB), NOSPLIT|NOFRAME, $0
	RET

DATA ·gaveWayAddress(SB)/8, $gaveWay<>(SB)
GLOBL ·gaveWayAddress(SB), NOPTR, $8

// inPlace has the same ABI. It aligns the goroutine's stack, once that has room.
TEXT inPlace<>(SB), NOSPLIT|NOFRAME, $0
	PCALIGN $64
	CMPB  ·boundsKnown(SB), $0
	JEQ   missed
	MOVQ  SP, R12
	LEAQ  -(const_inPlaceRoom+SHADOW+16)(R12), R11
	CMPQ  R11, const_offsetGuard(R14)
	JLS   missed
	TESTQ AX, AX
	JEQ   missed
	ARGUMENTS
	LEAQ  -SHADOW(R12), R11
	ANDQ  $~15, R11
	MOVQ  R11, SP
	CALL  AX
	MOVQ  R12, SP
	XORPS X15, X15
	RET

missed:
	MOVQ ·inPlaceMissed(SB), DX
	JMP  toGo<>(SB)

FUNC_VALUE(·Switched, switchedClosure<>, switched<>)
FUNC_VALUE(·InPlace, inPlaceClosure<>, inPlace<>)

// The caller owns s, and nothing can move the goroutine to another thread.
TEXT ·run(SB), NOSPLIT|NOFRAME, $0-40
	MOVQ  s+0(FP), R13
	MOVQ  fn+8(FP), R11
	MOVQ  a+16(FP), BX
	MOVQ  b+24(FP), CX
	MOVQ  c+32(FP), DI
	LEAQ  ·smallNumbers(SB), R10
	REVEAL(BX)
	REVEAL(CX)
	REVEAL(DI)
	ARGUMENTS
	MOVQ  SP, BX
	SWITCH
	RET

// offsetP is from a checked Layout. The caller is pinned, so the P stays its own.
TEXT ·current(SB), NOSPLIT|NOFRAME, $0-24
	MOVQ (TLS), AX
	MOVQ AX, goroutine+8(FP)
	MOVQ const_offsetM(AX), AX
	ADDQ offsetP+0(FP), AX
	MOVQ (AX), AX
	MOVQ AX, p+16(FP)
	RET

// offset is from a checked Layout. The caller is in a syscall state, so it keeps
// its m, and no other thread writes the counter: the add need not be atomic.
TEXT ·addToThread(SB), NOSPLIT|NOFRAME, $0-12
	MOVQ (TLS), AX
	MOVQ const_offsetM(AX), AX
	ADDQ offset+0(FP), AX
	MOVL delta+8(FP), CX
	ADDL CX, (AX)
	RET
