//go:build linux || darwin || windows

#include "go_asm.h"
#include "textflag.h"
#include "entries.h"

// The macros have Go's stack pointer in R19, a stack's header in R20, the mark's
// address in R21 and the return address in R22, all of which C preserves. They
// change R10.

#ifdef GOOS_windows

// The profiler's thread reads the mark only while this one is suspended.
#define MARK MOVD R22, (R21); MOVD g, 16(R21); MOVD R19, 8(R21)
#define UNMARK MOVD ZR, 8(R21)

// Windows checks stack probes and exceptions against the thread's bounds.
#define ENTER_BOUNDS \
	MOVD TEB_BASE(R18_PLATFORM), R10;         MOVD R10, (const_headerTEB+0)(R20);  \
	MOVD TEB_LIMIT(R18_PLATFORM), R10;        MOVD R10, (const_headerTEB+8)(R20);  \
	MOVD TEB_DEALLOCATION(R18_PLATFORM), R10; MOVD R10, (const_headerTEB+16)(R20); \
	MOVD record_base(R20), R10;               MOVD R10, TEB_BASE(R18_PLATFORM);    \
	MOVD record_limit(R20), R10;              MOVD R10, TEB_LIMIT(R18_PLATFORM);   \
	MOVD R10, TEB_DEALLOCATION(R18_PLATFORM)

#define LEAVE_BOUNDS \
	MOVD (const_headerTEB+0)(R20), R10;  MOVD R10, TEB_BASE(R18_PLATFORM);  \
	MOVD (const_headerTEB+8)(R20), R10;  MOVD R10, TEB_LIMIT(R18_PLATFORM); \
	MOVD (const_headerTEB+16)(R20), R10; MOVD R10, TEB_DEALLOCATION(R18_PLATFORM)

#else

// The profiler reads the return address once the stack pointer is set.
#define MARK MOVD R22, 8(R21); MOVD R19, (R21)
#define UNMARK MOVD ZR, (R21)
#define ENTER_BOUNDS
#define LEAVE_BOUNDS

#endif

// ARGUMENTS turns Go's fn, a, b and c into a call of R9.
#define ARGUMENTS MOVD R0, R9; MOVD R1, R0; MOVD R2, R1; MOVD R3, R2

// SWITCH calls R9 on the stack.
#define SWITCH \
	MOVD R19, const_headerSP(R20); \
	MOVD R22, const_headerPC(R20); \
	MOVD g, const_headerG(R20);    \
	ENTER_BOUNDS;                  \
	MOVD R20, RSP;                 \
	CALL (R9);                     \
	MOVD R19, RSP;                 \
	MOVD R22, R30;                 \
	LEAVE_BOUNDS

// DISGUISE and REVEAL move a small number into smallNumbers, at R10, and back.
#define DISGUISE(r) ADD R10, r, R11; CMP $const_smallLimit, r; CSEL LO, R11, r, r
#define REVEAL(r) SUB R10, r, R11; CMP $const_smallLimit, R11; CSEL LO, R11, r, r

// toGo passes a call with the register ABI on to the func value in R26.
TEXT toGo<>(SB), NOSPLIT|NOFRAME, $0
	MOVD $·smallNumbers(SB), R10
	DISGUISE(R1)
	DISGUISE(R2)
	DISGUISE(R3)
	MOVD (R26), R9
	JMP  (R9)

// switched has the register ABI: R0 to R3 are fn, a, b and c. It leaves them
// alone until it knows that the current P owns the stack.
TEXT switched<>(SB), NOSPLIT|NOFRAME, $0
	MOVD $·entryTable(SB), R11
	LSR  $const_cacheShift, g, R9
	AND  $(const_cacheSize-1), R9
	ADD  R9<<3, R11, R9
	ADD  $Table_cache, R9
	LDAR (R9), R20
	CBZ  R20, missed
	MOVD const_offsetM(g), R21
	MOVHU const_tableP(R11), R9
	MOVD (R21)(R9), R9
	MOVD record_owner(R20), R10
	CMP  R9, R10
	BNE  missed

	// Without this a loop of calls would hardly ever be preempted.
	MOVD RSP, R19
	MOVD const_offsetGuard(g), R9
	CMP  R9, R19
	BLS  missed
	CBZ  R0, missed

	// Should the call give way, entryWay shows these to the collector.
	STP  (R1, R2), 16(R19)
	MOVD R3, 32(R19)
	ARGUMENTS
	MOVD R30, R22
	MOVWU const_tableMark(R11), R10
	ADD  R10, R21
	MARK
	SWITCH
	UNMARK
	MOVWU const_headerBlocking(R20), R9
	CBNZ  R9, gaveWay
	RET

gaveWay:
	JMP gaveWay<>(SB)

missed:
	MOVD ·switchedMissed(SB), R26
	JMP  toGo<>(SB)

// gaveWay returns for a stub whose call gave way, and whose stack pointer and link register are Go's again.
TEXT gaveWay<>(SB), NOSPLIT|NOFRAME, $0
	MOVD $return<>(SB), R16
	MOVD ·regain(SB), R17
	JMP  (R17)

TEXT return<>(SB), NOSPLIT|NOFRAME, $0
	RET

DATA ·gaveWayAddress(SB)/8, $gaveWay<>(SB)
GLOBL ·gaveWayAddress(SB), NOPTR, $8

// inPlace has the same ABI. Once the goroutine's stack has room, it steps over
// the frame pointer that Go keeps below the stack pointer.
TEXT inPlace<>(SB), NOSPLIT|NOFRAME, $0
	MOVBU ·boundsKnown(SB), R9
	CBZ   R9, missed
	SUB   $(const_inPlaceRoom+16), RSP, R10
	MOVD  const_offsetGuard(g), R9
	CMP   R9, R10
	BLS   missed
	CBZ   R0, missed
	ARGUMENTS
	MOVD  R30, R22
	SUB   $16, RSP
	CALL  (R9)
	ADD   $16, RSP
	MOVD  R22, R30
	RET

missed:
	MOVD ·inPlaceMissed(SB), R26
	JMP  toGo<>(SB)

FUNC_VALUE(·Switched, switchedClosure<>, switched<>)
FUNC_VALUE(·InPlace, inPlaceClosure<>, inPlace<>)

// The caller owns s, and nothing can move the goroutine to another thread.
TEXT ·run(SB), NOSPLIT|NOFRAME, $0-40
	MOVD s+0(FP), R20
	MOVD fn+8(FP), R9
	MOVD a+16(FP), R0
	MOVD b+24(FP), R1
	MOVD c+32(FP), R2
	MOVD $·smallNumbers(SB), R10
	REVEAL(R0)
	REVEAL(R1)
	REVEAL(R2)
	MOVD RSP, R19
	MOVD R30, R22
	SWITCH
	RET

// offsetP is from a checked Layout. The caller is pinned, so the P stays its own.
TEXT ·current(SB), NOSPLIT|NOFRAME, $0-24
	MOVD g, goroutine+8(FP)
	MOVD const_offsetM(g), R0
	MOVD offsetP+0(FP), R1
	MOVD (R0)(R1), R0
	MOVD R0, p+16(FP)
	RET

// offset is from a checked Layout. The caller is in a syscall state, so it keeps
// its m, and no other thread writes the counter: the add need not be atomic.
TEXT ·addToThread(SB), NOSPLIT|NOFRAME, $0-12
	MOVD const_offsetM(g), R0
	MOVD offset+0(FP), R1
	MOVW delta+8(FP), R2
	MOVW (R0)(R1), R3
	ADDW R2, R3
	MOVW R3, (R0)(R1)
	RET
