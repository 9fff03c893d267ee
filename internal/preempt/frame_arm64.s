//go:build linux || darwin || windows || freebsd

#include "go_asm.h"
#include "funcdata.h"
#include "textflag.h"
#include "pointers.h"

// Where the frame starts.
#define F 24

// arrive goes to the goroutine of the call in R21, on whose thread it runs, and
// calls hold as the Go caller would have. That caller checked that there is room.
TEXT arrive<>(SB), NOSPLIT|NOFRAME|TOPFRAME, $NO_FRAME
	MOVD call_g(R21), g
	MOVD call_fp(R21), R29
	MOVD call_lr(R21), R30
	MOVD call_sp(R21), R16
	MOVD R16, RSP
	JMP  hold<>(SB)

// hold enters a system call for the call in R21, and jumps to its back with R21
// unchanged. It never returns, so its frame stays for the runtime to walk.
TEXT hold<>(SB), NOSPLIT, $256 // GaveWayFrame
	FUNCDATA $FUNCDATA_LocalsPointerMaps, gclocals·held<>(SB)
	MOVD R21, (F+frame_onward)(RSP)
	ADD  $F, RSP, R0
	STP  (R21, R0), 8(RSP)
	CALL ·letGo(SB)
	MOVD ·enterSyscall(SB), R26
	MOVD (R26), R16
	CALL (R16)
	MOVD (F+frame_onward)(RSP), R21
	MOVD R21, 8(RSP)
	CALL ·entered(SB)
	MOVD (F+frame_onward)(RSP), R21
	MOVD call_back(R21), R16
	JMP  (R16)

// regain finds the frame that hold left. Its prologue writes only the frame
// pointer, and the return address that is there already.
TEXT regain<>(SB), NOSPLIT, $256 // GaveWayFrame
	FUNCDATA $FUNCDATA_LocalsPointerMaps, gclocals·held<>(SB)
	STP  (R0, R1), (F+frame_kept+0)(RSP)
	STP  (R2, R16), (F+frame_kept+16)(RSP)
	ADD  $F, RSP, R0
	MOVD R0, 8(RSP)
	CALL ·leaving(SB)
	MOVD ·exitSyscall(SB), R26
	MOVD (R26), R16
	CALL (R16)
	LDP  (F+frame_kept+0)(RSP), (R0, R1)
	LDP  (F+frame_kept+16)(RSP), (R2, R22)
	MOVD (F+frame_stack)(RSP), R21
	RET  onward<>(SB)

// onward takes its address in R22, since the linker may use up R16 on the way here.
TEXT onward<>(SB), NOSPLIT|NOFRAME, $0
	JMP (R22)

DATA ·regainAddress(SB)/8, $regain<>(SB)
GLOBL ·regainAddress(SB), NOPTR, $8

#ifdef GOOS_windows
#include "detour_arm64.h"
#else

// divert runs in a signal handler, with all signals blocked. It jumps through a
// register, or the linker would add the frames of two stacks.
TEXT ·divert(SB), NOSPLIT|NOFRAME|TOPFRAME, $0-8
	MOVD c+0(FP), R21
	MOVD RSP, R16
	STP  (R16, R29), (call_own+0)(R21)
	MOVD R30, (call_own+16)(R21)
	MOVD $diverted<>(SB), R16
	MOVD R16, call_back(R21)
	MOVD $arrive<>(SB), R16
	JMP  (R16)

// diverted returns for divert.
TEXT diverted<>(SB), NOSPLIT|NOFRAME|TOPFRAME, $NO_FRAME
	LDP  (call_own+0)(R21), (R16, R29)
	MOVD (call_own+16)(R21), R30
	MOVD R16, RSP
	RET

#endif
