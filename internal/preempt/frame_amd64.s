//go:build linux || darwin || windows || freebsd

#include "go_asm.h"
#include "funcdata.h"
#include "textflag.h"
#include "pointers.h"

// Where the frame starts.
#define F 16

// arrive goes to the goroutine of the call in R13, on whose thread it runs, and
// calls hold as the Go caller would have. That caller checked that there is room.
TEXT arrive<>(SB), NOSPLIT|NOFRAME|TOPFRAME, $NO_FRAME
	MOVQ  call_g(R13), R14
	XORPS X15, X15
	MOVQ  call_fp(R13), BP
	MOVQ  call_sp(R13), SP
	JMP   hold<>(SB)

// hold enters a system call for the call in R13, and jumps to its back with R13
// unchanged. It never returns, so its frame stays for the runtime to walk.
TEXT hold<>(SB), NOSPLIT, $256 // GaveWayFrame
	FUNCDATA $FUNCDATA_LocalsPointerMaps, gclocals·held<>(SB)
	MOVQ R13, (F+frame_onward)(SP)
	MOVQ R13, 0(SP)
	LEAQ F(SP), AX
	MOVQ AX, 8(SP)
	CALL ·letGo(SB)
	MOVQ ·enterSyscall(SB), DX
	MOVQ (DX), R12
	CALL R12
	MOVQ (F+frame_onward)(SP), R13
	MOVQ R13, 0(SP)
	CALL ·entered(SB)
	MOVQ (F+frame_onward)(SP), R13
	MOVQ call_back(R13), R12
	JMP  R12

// regain finds the frame that hold left. Its prologue writes only the frame pointer.
TEXT regain<>(SB), NOSPLIT, $256 // GaveWayFrame
	FUNCDATA $FUNCDATA_LocalsPointerMaps, gclocals·held<>(SB)
	MOVQ AX, (F+frame_kept+0)(SP)
	MOVQ DX, (F+frame_kept+8)(SP)
	MOVQ CX, (F+frame_kept+16)(SP)
	MOVQ R12, (F+frame_onward)(SP)
	LEAQ F(SP), AX
	MOVQ AX, 0(SP)
	CALL ·leaving(SB)
	MOVQ (TLS), R14
	XORPS X15, X15
	MOVQ ·exitSyscall(SB), DX
	MOVQ (DX), R12
	CALL R12
	MOVQ (F+frame_kept+0)(SP), AX
	MOVQ (F+frame_kept+8)(SP), DX
	MOVQ (F+frame_kept+16)(SP), CX
	MOVQ (F+frame_onward)(SP), R12
	MOVQ (F+frame_stack)(SP), R13
	RET  onward<>(SB)

TEXT onward<>(SB), NOSPLIT|NOFRAME, $0
	JMP R12

DATA ·regainAddress(SB)/8, $regain<>(SB)
GLOBL ·regainAddress(SB), NOPTR, $8

#ifdef GOOS_windows
#include "detour_amd64.h"
#else

// divert runs in a signal handler, with all signals blocked. It jumps through a
// register, or the linker would add the frames of two stacks.
TEXT ·divert(SB), NOSPLIT|NOFRAME|TOPFRAME, $0-8
	MOVQ c+0(FP), R13
	MOVQ SP, (call_own+0)(R13)
	MOVQ BP, (call_own+8)(R13)
	LEAQ diverted<>(SB), AX
	MOVQ AX, call_back(R13)
	LEAQ arrive<>(SB), AX
	JMP  AX

// diverted returns for divert.
TEXT diverted<>(SB), NOSPLIT|NOFRAME|TOPFRAME, $NO_FRAME
	MOVQ (call_own+0)(R13), SP
	MOVQ (call_own+8)(R13), BP
	RET

#endif
