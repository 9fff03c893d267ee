//go:build linux || freebsd

#include "go_asm.h"
#include "textflag.h"
#include "syscall.h"
#include "table.h"

// The kernel preserves every callee-saved register. R27 is one of them, and the
// assembler may use it for a global or a large constant: only clock has those.

// KERNEL makes a system call, and leaves a result or a negated error in R0.
#ifdef GOOS_linux
#define KERNEL(number) MOVD $number, R8; SVC
#else
#define KERNEL(number) MOVD $number, R8; SVC; CNEG CS, R0, R0
#endif

// OR_NULL turns an error into 0.
#define OR_NULL BIC R0->63, R0, R0

#define g_m 48

TEXT map<>(SB), FOREIGN, $0
	MOVD R0, R1
	MOVD $0, R0
	MOVD $PROT_READ_WRITE, R2
	MOVD $MAP_FLAGS, R3
	MOVD $-1, R4
	MOVD $0, R5
	KERNEL(SYS_mmap)
	OR_NULL
	RET

TEXT unmap<>(SB), FOREIGN, $0
	KERNEL(SYS_munmap)
	RET

TEXT discard<>(SB), FOREIGN, $0
	MOVD $MADV_DISCARD, R2
	KERNEL(SYS_madvise)
	RET

TEXT remap<>(SB), FOREIGN, $0
#ifdef GOOS_linux
	MOVD $MREMAP_MAYMOVE, R3
	KERNEL(SYS_mremap)
	OR_NULL
#else
	MOVD $0, R0
#endif
	RET

TEXT clock<>(SB), FOREIGN, $0
	SUB  $48, RSP
	STP  (R19, R27), 16(RSP)
	MOVD R30, 32(RSP)
	MOVD $CLOCK_MONOTONIC, R1
	MULW R1, R0               // CLOCK_REALTIME is 0
	MOVD RSP, R1

#ifdef GOOS_linux
	MOVD ·vdsoClock(SB), R2
	CBZ  R2, kernel

	// When a signal interrupts the vDSO, Go's handler looks for g at the bottom
	// of the signal stack.
	MOVD ·signalOffset(SB), R3
	MOVD g_m(g), R19
	MOVD (R19)(R3), R19
	MOVD (R19), R19            // m.gsignal.stack.lo
	MOVD g, (R19)
	CALL (R2)
	MOVD ZR, (R19)
	JMP  done
#endif

kernel:
	KERNEL(SYS_clock_gettime)

done:
	LDP  (RSP), (R0, R1)
	MOVD $1000000000, R2
	MADD R2, R1, R0, R0
	LDP  16(RSP), (R19, R27)
	MOVD 32(RSP), R30
	ADD  $48, RSP
	RET

// The kernel never cuts short a request of at most 256 bytes.
TEXT random<>(SB), FOREIGN, $0
	SUB $16, RSP
	STP (R0, R1), (RSP)

again:
	LDP  (RSP), (R0, R1)
	MOVD $0, R2
	KERNEL(SYS_getrandom)
	CMN  $EINTR, R0
	BEQ  again
	MOVD 8(RSP), R1
	CMP  R1, R0
	CSET EQ, R0
	ADD  $16, RSP
	RET

// wake uses no stack, so Wake can share it.
TEXT wake<>(SB), FOREIGN, $0
	MOVD  $0x7fffffff, R2
	TST   $0xff, R1
	CSINC NE, R2, ZR, R2
	MOVD  $FUTEX_WAKE, R1
	MOVD  $0, R3
	MOVD  $0, R4
	KERNEL(SYS_futex)
	RET

TEXT ·Wake(SB), NOSPLIT|NOFRAME, $0-9
	MOVD  addr+0(FP), R0
	MOVBU all+8(FP), R1
	JMP   wake<>(SB)

TEXT ·Wait(SB), NOSPLIT, $16-24
	MOVD $0, R4
	MOVD nanos+16(FP), R0
	TBNZ $63, R0, wait
	MOVD $1000000000, R1
	UDIV R1, R0, R2
	MSUB R1, R0, R2, R3
	ADD  $8, RSP, R4
	STP  (R2, R3), (R4)

wait:
	MOVD  addr+0(FP), R0
	MOVD  $FUTEX_WAIT, R1
	MOVWU value+8(FP), R2

#ifdef GOOS_linux
	MOVD R4, R3
#else
	MOVD $0, R3 // no size: the fifth argument is a relative timespec
#endif
	KERNEL(SYS_futex)
	RET
