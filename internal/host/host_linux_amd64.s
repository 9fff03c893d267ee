#include "textflag.h"
#include "table.h"

// SYSCALL clobbers only AX, CX and R11. Globals are reached through LEAQ, the
// one form that does not clobber R15 in a plugin.

#define SYS_mmap 9
#define SYS_munmap 11
#define SYS_mremap 25
#define SYS_madvise 28
#define SYS_futex 202
#define SYS_clock_gettime 228
#define SYS_getrandom 318

#define EINTR 4
#define FUTEX_WAIT_PRIVATE 128
#define FUTEX_WAKE_PRIVATE 129

// ADDRESS turns a failure, which is negative, into 0.
#define ADDRESS \
	XORL    CX, CX; \
	TESTQ   AX, AX; \
	CMOVQMI CX, AX

// WAKE wakes the waiters on DI: all of them unless the low byte of SI is 0.
#define WAKE \
	MOVL    $1, DX; \
	MOVL    $0x7fffffff, AX; \
	TESTB   SI, SI; \
	CMOVLNE AX, DX; \
	MOVL    $FUTEX_WAKE_PRIVATE, SI; \
	MOVL    $SYS_futex, AX; \
	SYSCALL

TEXT map<>(SB), FOREIGN, $0
	MOVQ DI, SI
	XORL DI, DI
	MOVL $3, DX     // PROT_READ|PROT_WRITE
	MOVL $0x22, R10 // MAP_PRIVATE|MAP_ANONYMOUS
	MOVQ $-1, R8
	XORL R9, R9
	MOVL $SYS_mmap, AX
	SYSCALL
	ADDRESS
	RET

TEXT unmap<>(SB), FOREIGN, $0
	MOVL $SYS_munmap, AX
	SYSCALL
	RET

TEXT discard<>(SB), FOREIGN, $0
	MOVL $4, DX // MADV_DONTNEED
	MOVL $SYS_madvise, AX
	SYSCALL
	RET

TEXT remap<>(SB), FOREIGN, $0
	MOVL $1, R10 // MREMAP_MAYMOVE
	MOVL $SYS_mremap, AX
	SYSCALL
	ADDRESS
	RET

// The kinds are Linux's own clock numbers.
TEXT clock<>(SB), FOREIGN, $0
	ADJSP $24
	MOVQ  SP, SI
	LEAQ  ·vdsoClock(SB), AX
	MOVQ  (AX), AX
	TESTQ AX, AX
	JZ    kernel
	CALL  AX
	JMP   done

kernel:
	MOVL $SYS_clock_gettime, AX
	SYSCALL

done:
	IMUL3Q $1000000000, 0(SP), AX
	ADDQ   8(SP), AX
	ADJSP  $-24
	RET

// The kernel never cuts short a request of at most 256 bytes.
TEXT random<>(SB), FOREIGN, $0
again:
	XORL    DX, DX
	MOVL    $SYS_getrandom, AX
	SYSCALL
	CMPQ    AX, $-EINTR
	JEQ     again
	CMPQ    AX, SI
	SETEQ   AX
	MOVBLZX AX, AX
	RET

TEXT wake<>(SB), FOREIGN, $0
	WAKE
	RET

TEXT ·Wake(SB), NOSPLIT, $0-9
	MOVQ    addr+0(FP), DI
	MOVBLZX all+8(FP), SI
	WAKE
	RET

TEXT ·Wait(SB), NOSPLIT, $16-24
	XORL  R10, R10
	MOVQ  nanos+16(FP), AX
	TESTQ AX, AX
	JMI   wait
	XORL  DX, DX
	MOVL  $1000000000, CX
	DIVQ  CX
	MOVQ  AX, 0(SP)
	MOVQ  DX, 8(SP)
	MOVQ  SP, R10

wait:
	MOVQ addr+0(FP), DI
	MOVL $FUTEX_WAIT_PRIVATE, SI
	MOVL value+8(FP), DX
	MOVL $SYS_futex, AX
	SYSCALL
	RET
