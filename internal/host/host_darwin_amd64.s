#include "go_asm.h"
#include "textflag.h"
#include "darwin.h"
#include "table.h"

// libSystem shares the table's convention, so most routines end in a jump to it.

TEXT map<>(SB), FOREIGN, $0
	ADJSP   $8
	MOVQ    DI, SI
	XORL    DI, DI
	MOVL    $PROT_READ_WRITE, DX
	MOVL    $MAP_FLAGS, CX
	MOVQ    $-1, R8
	XORL    R9, R9
	CALL    libc_mmap(SB)
	XORL    CX, CX
	TESTQ   AX, AX
	CMOVQMI CX, AX
	ADJSP   $-8
	RET

TEXT unmap<>(SB), FOREIGN, $0
	JMP libc_munmap(SB)

// discard maps fresh pages over the old. See discardPages in internal/stack.
TEXT discard<>(SB), FOREIGN, $0
	MOVL $PROT_READ_WRITE, DX
	MOVL $MAP_OVER, CX
	MOVQ $-1, R8
	XORL R9, R9
	JMP  libc_mmap(SB)

TEXT remap<>(SB), FOREIGN, $0
	XORL AX, AX
	RET

TEXT clock<>(SB), FOREIGN, $0
	SHLL $CLOCK_UPTIME_RAW_SHIFT, DI
	JMP  libc_clock_gettime_nsec_np(SB)

TEXT random<>(SB), FOREIGN, $0
	ADJSP $8
	CALL  libc_getentropy(SB)
	INCL  AX                  // 0 or -1
	ADJSP $-8
	RET

TEXT wake<>(SB), FOREIGN, $0
	MOVL    $UL_COMPARE_AND_WAIT, AX
	MOVL    $UL_WAKE_ALL, CX
	TESTB   SI, SI
	MOVQ    DI, SI
	CMOVLNE CX, AX
	MOVL    AX, DI
	XORL    DX, DX
	JMP     libc_ulock_wake(SB)

// wait(address, value, microseconds) has no limit for 0.
TEXT wait<>(SB), FOREIGN, $0
	MOVL DX, CX
	MOVL SI, DX
	MOVQ DI, SI
	MOVL $UL_COMPARE_AND_WAIT, DI
	JMP  libc_ulock_wait(SB)

DATA ·waitFunction(SB)/8, $wait<>(SB)
GLOBL ·waitFunction(SB), NOPTR, $8
