//go:build linux || freebsd

#include "go_asm.h"
#include "textflag.h"
#include "syscall.h"
#include "table.h"

// The kernel preserves every callee-saved register. Globals are reached through
// LEAQ, the one form that does not clobber R15 in a plugin.

// KERNEL makes a system call, and leaves a result or a negated error in AX.
#ifdef GOOS_linux
#define KERNEL(number) MOVL $number, AX; SYSCALL
#else
#define KERNEL(number) MOVL $number, AX; SYSCALL; JCC 2(PC); NEGQ AX
#endif

// OR_NULL turns an error into 0.
#define OR_NULL XORL CX, CX; TESTQ AX, AX; CMOVQMI CX, AX

TEXT map<>(SB), FOREIGN, $0
	MOVQ DI, SI
	XORL DI, DI
	MOVL $PROT_READ_WRITE, DX
	MOVL $MAP_FLAGS, R10
	MOVQ $-1, R8
	XORL R9, R9
	KERNEL(SYS_mmap)
	OR_NULL
	RET

TEXT unmap<>(SB), FOREIGN, $0
	KERNEL(SYS_munmap)
	RET

TEXT discard<>(SB), FOREIGN, $0
	MOVL $MADV_DISCARD, DX
	KERNEL(SYS_madvise)
	RET

TEXT remap<>(SB), FOREIGN, $0
#ifdef GOOS_linux
	MOVL $MREMAP_MAYMOVE, R10
	KERNEL(SYS_mremap)
	OR_NULL
#else
	XORL AX, AX
#endif
	RET

TEXT clock<>(SB), FOREIGN, $0
	ADJSP  $24
	IMUL3L $CLOCK_MONOTONIC, DI, DI // CLOCK_REALTIME is 0
	MOVQ   SP, SI

#ifdef GOOS_linux
	LEAQ  ·vdsoClock(SB), AX
	MOVQ  (AX), AX
	TESTQ AX, AX
	JZ    kernel
	CALL  AX
	JMP   done
#endif

kernel:
	KERNEL(SYS_clock_gettime)

done:
	IMUL3Q $1000000000, 0(SP), AX
	ADDQ   8(SP), AX
	ADJSP  $-24
	RET

// The kernel never cuts short a request of at most 256 bytes.
TEXT random<>(SB), FOREIGN, $0
again:
	XORL    DX, DX
	KERNEL(SYS_getrandom)
	CMPQ    AX, $-EINTR
	JEQ     again
	CMPQ    AX, SI
	SETEQ   AX
	MOVBLZX AX, AX
	RET

// wake uses no stack, so Wake can share it.
TEXT wake<>(SB), FOREIGN, $0
	MOVL    $1, DX
	MOVL    $0x7fffffff, AX
	TESTB   SI, SI
	CMOVLNE AX, DX
	MOVL    $FUTEX_WAKE, SI
	XORL    R10, R10
	XORL    R8, R8
	KERNEL(SYS_futex)
	RET

TEXT ·Wake(SB), NOSPLIT|NOFRAME, $0-9
	MOVQ    addr+0(FP), DI
	MOVBLZX all+8(FP), SI
	JMP     wake<>(SB)

TEXT ·Wait(SB), NOSPLIT, $16-24
	XORL  R8, R8
	MOVQ  nanos+16(FP), AX
	TESTQ AX, AX
	JMI   wait
	XORL  DX, DX
	MOVL  $1000000000, CX
	DIVQ  CX
	MOVQ  AX, 0(SP)
	MOVQ  DX, 8(SP)
	MOVQ  SP, R8

wait:
	MOVQ addr+0(FP), DI
	MOVL $FUTEX_WAIT, SI
	MOVL value+8(FP), DX

#ifdef GOOS_linux
	MOVQ R8, R10
#else
	XORL R10, R10 // no size: the fifth argument is a relative timespec
#endif
	KERNEL(SYS_futex)
	RET
