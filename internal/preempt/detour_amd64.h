// The Windows part of frame_amd64.s, whose static routines it uses.

#include "teb.h"

// All of the processor's state up to AVX-512, in AX and DX. CX says whether the system has XSAVE.
#define VECTOR_STATE MOVL $1, AX; CPUID; MOVL $0xff, AX; XORL DX, DX; MOVQ detour_vectors(R13), BX; BTL $27, CX

#define COPY(from, to) MOVQ from, AX; MOVQ AX, to

// detour is where the watcher sends a thread. It may change any general register,
// and writes nothing to the stack that it finds.
TEXT detour<>(SB), NOSPLIT|NOFRAME|TOPFRAME, $0
	CLD
	LEAQ    ·current(SB), R13 // the call comes first
	VECTOR_STATE
	JCC     legacy
	XSAVE64 (BX)
	JMP     saved

legacy:
	FXSAVE64 (BX)

saved:
	COPY(TEB_BASE(GS), (detour_teb+0)(R13))
	COPY(TEB_LIMIT(GS), (detour_teb+8)(R13))
	COPY(TEB_DEALLOCATION(GS), (detour_teb+16)(R13))
	COPY(TEB_LAST_ERROR(GS), (detour_teb+24)(R13))
	CMPQ detour_bounds(R13), $0
	JEQ  bounded
	COPY((detour_bounds+0)(R13), TEB_BASE(GS))
	COPY((detour_bounds+8)(R13), TEB_LIMIT(GS))
	COPY((detour_bounds+16)(R13), TEB_DEALLOCATION(GS))

bounded:
	MOVQ SP, call_own(R13)
	LEAQ detoured<>(SB), AX
	MOVQ AX, call_back(R13)
	JMP  arrive<>(SB)

// detoured puts back what the watcher cannot, and waits for it.
TEXT detoured<>(SB), NOSPLIT|NOFRAME|TOPFRAME, $0
	MOVQ call_own(R13), SP
	MOVL (detour_teb+24)(R13), AX
	MOVL AX, TEB_LAST_ERROR(GS)
	CMPQ detour_bounds(R13), $0
	JEQ  bounded
	COPY((detour_teb+0)(R13), TEB_BASE(GS))
	COPY((detour_teb+8)(R13), TEB_LIMIT(GS))
	COPY((detour_teb+16)(R13), TEB_DEALLOCATION(GS))

bounded:
	VECTOR_STATE
	JCC      legacy
	XRSTOR64 (BX)
	JMP      restored

legacy:
	FXRSTOR64 (BX)

restored:
	MOVL $1, detour_done(R13)

spin:
	PAUSE
	JMP spin

// watcher is a thread's routine, and never returns. Its g is zeros, which pass any stack check.
TEXT watcher<>(SB), NOSPLIT|NOFRAME|TOPFRAME, $0
	LEAQ  noGoroutine<>(SB), R14
	XORPS X15, X15
	MOVQ  ·watchFunc(SB), DX
	MOVQ  (DX), AX
	CALL  AX
	INT   $3

// system has Go's register ABI, and runs on the watcher's own stack. Windows keeps R12, R14 and X15.
TEXT system<>(SB), NOSPLIT|NOFRAME|TOPFRAME, $0
	MOVQ SP, R12
	LEAQ -48(R12), R11
	ANDQ $~15, R11
	MOVQ R11, SP
	MOVQ R8, 32(R11)
	MOVQ R9, 40(R11)
	MOVQ SI, R9
	MOVQ DI, R8
	MOVQ CX, DX
	MOVQ BX, CX
	CALL AX
	MOVQ R12, SP
	RET

#include "watcher.h"
