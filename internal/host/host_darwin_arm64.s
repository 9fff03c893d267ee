#include "go_asm.h"
#include "textflag.h"
#include "darwin.h"
#include "table.h"

// libSystem shares the table's convention, so most routines end in a jump to it.
// No instruction here makes the assembler use R27, which is callee-saved.

TEXT map<>(SB), FOREIGN, $0
	SUB  $16, RSP
	MOVD R30, (RSP)
	MOVD R0, R1
	MOVD $0, R0
	MOVD $PROT_READ_WRITE, R2
	MOVD $MAP_FLAGS, R3
	MOVD $-1, R4
	MOVD $0, R5
	CALL libc_mmap(SB)
	BIC  R0->63, R0, R0
	MOVD (RSP), R30
	ADD  $16, RSP
	RET

TEXT unmap<>(SB), FOREIGN, $0
	JMP libc_munmap(SB)

// discard maps fresh pages over the old. See discardPages in internal/stack.
TEXT discard<>(SB), FOREIGN, $0
	MOVD $PROT_READ_WRITE, R2
	MOVD $MAP_OVER, R3
	MOVD $-1, R4
	MOVD $0, R5
	JMP  libc_mmap(SB)

TEXT remap<>(SB), FOREIGN, $0
	MOVD $0, R0
	RET

TEXT clock<>(SB), FOREIGN, $0
	LSLW $CLOCK_UPTIME_RAW_SHIFT, R0
	JMP  libc_clock_gettime_nsec_np(SB)

TEXT random<>(SB), FOREIGN, $0
	SUB  $16, RSP
	MOVD R30, (RSP)
	CALL libc_getentropy(SB)
	ADDW $1, R0              // 0 or -1
	MOVD (RSP), R30
	ADD  $16, RSP
	RET

TEXT wake<>(SB), FOREIGN, $0
	TST  $0xff, R1
	MOVD R0, R1
	MOVD $UL_COMPARE_AND_WAIT, R0
	MOVD $UL_WAKE_ALL, R2
	CSEL NE, R2, R0, R0
	MOVD $0, R2
	JMP  libc_ulock_wake(SB)

// wait(address, value, microseconds) has no limit for 0.
TEXT wait<>(SB), FOREIGN, $0
	MOVWU R2, R3
	MOVWU R1, R2
	MOVD  R0, R1
	MOVD  $UL_COMPARE_AND_WAIT, R0
	JMP   libc_ulock_wait(SB)

DATA ·waitFunction(SB)/8, $wait<>(SB)
GLOBL ·waitFunction(SB), NOPTR, $8
