//go:build linux || darwin || windows || freebsd

#include "go_asm.h"
#include "funcdata.h"
#include "textflag.h"

#define g_m 48

// With a literal 0, vet takes restoring the frame pointer for clobbering it.
#define NO_FRAME 0

// The profiler's mark in m.
#define mark_sp 0

// What pause saves: R19 to R27, R29, R30 and F8 to F15. No image touches g.
#define SAVED 160

// REGAIN ends the system call of a call that gave way, and goes on to the routine.
#define REGAIN(routine) MOVD $routine(SB), R16; MOVD ·regain(SB), R17; JMP (R17)

// slow is called as a Go func whose closure, in R26, is an Entry.
TEXT slow<>(SB), NOSPLIT|NOFRAME, $0
	MOVD ZR, R21
	JMP  enter<>(SB)

// enter is slow with a Rust stack, or 0, in R21. Its frame holds the argument
// registers and then the results, none of which the collector needs to see.
TEXT enter<>(SB), NOSPLIT, $160
	NO_LOCAL_POINTERS
	STP  (R0, R1), 40(RSP)
	STP  (R2, R3), 56(RSP)
	STP  (R4, R5), 72(RSP)
	STP  (R6, R7), 88(RSP)
	STP  (R8, R9), 104(RSP)
	STP  (R10, R11), 120(RSP)
	STP  (R12, R13), 136(RSP)
	STP  (R14, R15), 152(RSP)
	MOVD R26, R0
	ADD  $40, RSP, R1
	MOVD $rest+0(FP), R2
	MOVD R21, R3
	MOVD ·enterFunc(SB), R26
	MOVD (R26), R16
	CALL (R16)
	LDP  40(RSP), (R0, R1)
	LDP  56(RSP), (R2, R3)
	LDP  72(RSP), (R4, R5)
	LDP  88(RSP), (R6, R7)
	RET

// rejoin takes over from an inline stub that gave way. Its shim returned R0 and
// R1, R26 is its Entry, and the caller's frame has any words that can be refused.
TEXT rejoin<>(SB), NOSPLIT|NOFRAME, $0
	MOVD R26, R2
	REGAIN(rejoined<>)

// rejoined may read beyond the call's own words. A goroutine's first frame leaves room for that.
TEXT rejoined<>(SB), NOSPLIT|NOFRAME, $0
	CBNZ R1, refused
	RET

refused:
	MOVD R2, R26
	LDP  8(RSP), (R0, R1)
	LDP  24(RSP), (R2, R3)
	LDP  40(RSP), (R4, R5)
	LDP  56(RSP), (R6, R7)
	JMP  slow<>(SB)

// late returns for a stub of contract 1 or 2, whose results are in place, if its count of signals
// has changed by R16. It compared with its own copy, so only the stack in R21 can tell that it gave
// way. A direct stub of those contracts never counts.
TEXT late<>(SB), NOSPLIT|NOFRAME, $0
	MOVWU stackHeader_Blocking(R21), R16
	CBNZ  R16, gaveWay
	RET

gaveWay:
	MOVD ZR, R1
	JMP  finish<>(SB)

// regained is the rest of leave for a call that gave way, and has a processor again.
TEXT regained<>(SB), NOSPLIT|NOFRAME, $0
	MOVWU stackHeader_Blocking(R21), R2
	MOVW  ZR, stackHeader_Blocking(R21)
	CMPW  $const_gaveWayInStub, R2
	BEQ   stub
	RET

stub:
	MOVD stackHeader_Entry(R21), R26
	JMP  enter<>(SB)

// makeRoom is only its stack check.
TEXT ·makeRoom(SB), 0, $256-0
	NO_LOCAL_POINTERS
	RET

// switchTo returns by way of leave. It never comes back to its own frame after
// a call-out, so all that leave needs is in the stack's header.
TEXT ·switchTo(SB), NOSPLIT|NOFRAME, $0-16
	MOVD  s+0(FP), R21
	MOVD  shim+8(FP), R16
	MOVD  RSP, R20
	STP   (R20, R29), stackHeader_GoSP(R21)
	MOVD  R30, stackHeader_GoPC(R21)
	MOVD  ·markOffset(SB), R1
	CBZ   R1, switch
	MOVD  g_m(g), R0
	MOVWU stackHeader_Blocking(R21), R2
	CBZ   R2, mark

	// Other threads read the mark of one in a system call, and could see half of
	// it. Counting as a cgo call sends the profiler to the same place.
	MOVD ·cgoOffset(SB), R1
	MOVW (R0)(R1), R2
	ADD  $1, R2
	MOVW R2, (R0)(R1)
	JMP  switch

mark:
	ADD   R0, R1
	MOVD  g, stackHeader_Caller(R21)
	STP   (R20, R30), mark_sp(R1)

#ifdef GOOS_windows
	MOVD ·libcallOffset(SB), R1
	ADD  R0, R1
	MOVD g, 16(R1)
	STP  (R30, R20), (R1)
#endif

switch:
	MOVD stackHeader_ForeignSP(R21), R17
	MOVD R17, RSP
	CBZ  R16, resume
	LDP  (R17), (R0, R1)
	LDP  16(R17), (R2, R3)
	LDP  32(R17), (R4, R5)
	LDP  48(R17), (R6, R7)
	ADD  $64, R17
	MOVD R17, RSP
	CALL (R16)
	JMP  finish<>(SB)

resume:
	LDP   (R17), (R19, R20)
	LDP   16(R17), (R21, R22)
	LDP   32(R17), (R23, R24)
	LDP   48(R17), (R25, R26)
	LDP   64(R17), (R29, R30)
	FLDPD 80(R17), (F8, F9)
	FLDPD 96(R17), (F10, F11)
	FLDPD 112(R17), (F12, F13)
	FLDPD 128(R17), (F14, F15)
	MOVD  144(R17), R27
	ADD   $SAVED, R17
	MOVD  R17, RSP
	RET

// pause is void pause(top, request), called by Rust. It saves what a C function
// must keep on the Rust stack.
TEXT pause<>(SB), NOSPLIT|NOFRAME|TOPFRAME, $0
	SUB   $SAVED, RSP, R17
	MOVD  R17, RSP
	STP   (R19, R20), (R17)
	STP   (R21, R22), 16(R17)
	STP   (R23, R24), 32(R17)
	STP   (R25, R26), 48(R17)
	STP   (R29, R30), 64(R17)
	FSTPD (F8, F9), 80(R17)
	FSTPD (F10, F11), 96(R17)
	FSTPD (F12, F13), 112(R17)
	FSTPD (F14, F15), 128(R17)
	MOVD  R27, 144(R17)
	SUB   $const_headerOffset, R0, R21
	MOVD  R17, stackHeader_ForeignSP(R21)
	MOVD  R1, stackHeader_Request(R21)
	JMP   leave<>(SB)

// finish takes over when a shim has returned R0 and R1 on the stack in R21.
TEXT finish<>(SB), NOSPLIT|NOFRAME|TOPFRAME, $0
	STP  (R0, R1), stackHeader_Value(R21)
	MOVD ZR, stackHeader_Request(R21)
	JMP  leave<>(SB)

// leave goes from the Rust stack in R21 back to the goroutine that switched to
// it, on the same thread. If switchTo did, it returns for that. If a stub did,
// it claims the stack and enters the slow path in the stub's place. The call can
// give way until the stack pointer is Go's.
TEXT leave<>(SB), NOSPLIT|NOFRAME|TOPFRAME, $NO_FRAME
	LDP   stackHeader_GoSP(R21), (R20, R29)
	LDP   stackHeader_GoPC(R21), (R30, R26)
	MOVD  R20, RSP
	MOVD  ·markOffset(SB), R1
	CBZ   R1, return
	MOVD  g_m(g), R0
	MOVWU stackHeader_Blocking(R21), R2
	CBZ   R2, unmark
	CMPW  $const_gaveWay, R2
	BHS   gaveWay
	MOVD  ·cgoOffset(SB), R1
	MOVW  (R0)(R1), R2
	SUB   $1, R2
	MOVW  R2, (R0)(R1)

return:
	RET

gaveWay:
	REGAIN(regained<>)

unmark:
	MOVD ZR, (R0)(R1)

#ifdef GOOS_windows
	MOVD ·libcallOffset(SB), R1
	ADD  R0, R1
	MOVD ZR, 8(R1)
#endif

	MOVWU stackHeader_Busy(R21), R2
	CMPW  $1, R2
	BEQ   return
	MOVD  $1, R2
	MOVW  R2, stackHeader_Busy(R21)
	JMP   enter<>(SB)

DATA ·routines+0(SB)/8, $slow<>(SB)
DATA ·routines+8(SB)/8, $finish<>(SB)
DATA ·routines+16(SB)/8, $late<>(SB)
DATA ·routines+24(SB)/8, $pause<>(SB)
DATA ·routines+32(SB)/8, $rejoin<>(SB)
GLOBL ·routines(SB), NOPTR, $48
