// The Windows part of frame_arm64.s, whose static routines it uses.

#include "teb.h"

#define COPY(from, to) MOVD from, R0; MOVD R0, to

// detour is where the watcher sends a thread. It may change any register but
// x18, and writes nothing to the stack that it finds.
TEXT detour<>(SB), NOSPLIT|NOFRAME|TOPFRAME, $0
	MOVD $·current(SB), R21 // the call comes first
	COPY(TEB_BASE(R18_PLATFORM), (detour_teb+0)(R21))
	COPY(TEB_LIMIT(R18_PLATFORM), (detour_teb+8)(R21))
	COPY(TEB_DEALLOCATION(R18_PLATFORM), (detour_teb+16)(R21))
	COPY(TEB_LAST_ERROR(R18_PLATFORM), (detour_teb+24)(R21))
	MOVD detour_bounds(R21), R0
	CBZ  R0, bounded
	COPY((detour_bounds+0)(R21), TEB_BASE(R18_PLATFORM))
	COPY((detour_bounds+8)(R21), TEB_LIMIT(R18_PLATFORM))
	COPY((detour_bounds+16)(R21), TEB_DEALLOCATION(R18_PLATFORM))

bounded:
	COPY(RSP, call_own(R21))
	COPY($detoured<>(SB), call_back(R21))
	JMP arrive<>(SB)

// detoured puts back what the watcher cannot, and waits for it.
TEXT detoured<>(SB), NOSPLIT|NOFRAME|TOPFRAME, $0
	COPY(call_own(R21), RSP)
	MOVW (detour_teb+24)(R21), R0
	MOVW R0, TEB_LAST_ERROR(R18_PLATFORM)
	MOVD detour_bounds(R21), R0
	CBZ  R0, bounded
	COPY((detour_teb+0)(R21), TEB_BASE(R18_PLATFORM))
	COPY((detour_teb+8)(R21), TEB_LIMIT(R18_PLATFORM))
	COPY((detour_teb+16)(R21), TEB_DEALLOCATION(R18_PLATFORM))

bounded:
	MOVD  $1, R0
	ADD   $detour_done, R21
	STLRW R0, (R21)

spin:
	YIELD
	JMP spin

// watcher is a thread's routine, and never returns. Its g is zeros, which pass any stack check.
TEXT watcher<>(SB), NOSPLIT|NOFRAME|TOPFRAME, $0
	SUB  $16, RSP
	MOVD $noGoroutine<>(SB), g
	MOVD ·watchFunc(SB), R26
	MOVD (R26), R0
	CALL (R0)
	UNDEF

// system has Go's register ABI, and runs on the watcher's own stack. Windows keeps g.
TEXT system<>(SB), NOSPLIT|TOPFRAME, $16
	MOVD R0, R16
	MOVD R1, R0
	MOVD R2, R1
	MOVD R3, R2
	MOVD R4, R3
	MOVD R5, R4
	MOVD R6, R5

	// Go keeps the frame pointer below the stack pointer.
	SUB  $16, RSP
	CALL (R16)
	ADD  $16, RSP
	RET

#include "watcher.h"
