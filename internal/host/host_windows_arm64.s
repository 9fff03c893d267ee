#include "go_asm.h"
#include "textflag.h"
#include "table.h"
#include "windows.h"

// Windows shares the table's convention, and keeps the TEB in x18.

// ENTER makes a frame with two free words at 0(RSP). It saves R27, which the
// assembler uses to reach globals.
#define ENTER \
	SUB  $48, RSP; \
	MOVD TEB_StackLimit(R18_PLATFORM), R9; \
	STP  (R27, R30), 16(RSP); \
	MOVD R9, 32(RSP); \
	MOVD ZR, TEB_StackLimit(R18_PLATFORM)

#define LEAVE \
	LDP  16(RSP), (R27, R30); \
	MOVD 32(RSP), R9; \
	MOVD R9, TEB_StackLimit(R18_PLATFORM); \
	ADD  $48, RSP; \
	RET

#define WINDOWS(function) MOVD ·windows+function(SB), R9; CALL (R9)

TEXT map<>(SB), FOREIGN, $0
	ENTER
	MOVD R0, R1
	MOVD $0, R0
	MOVD $MEM_COMMIT_RESERVE, R2
	MOVD $PAGE_READWRITE, R3
	WINDOWS(imports_virtualAlloc)
	LEAVE

TEXT unmap<>(SB), FOREIGN, $0
	ENTER
	MOVD $0, R1
	MOVD $MEM_RELEASE, R2
	WINDOWS(imports_virtualFree)
	LEAVE

// Unlocking pages that are not locked takes them out of the working set.
TEXT discard<>(SB), FOREIGN, $0
	ENTER
	STP  (R0, R1), (RSP)
	MOVD $MEM_RESET, R2
	MOVD $PAGE_READWRITE, R3
	WINDOWS(imports_virtualAlloc)
	LDP  (RSP), (R0, R1)
	WINDOWS(imports_virtualUnlock)
	LEAVE

TEXT remap<>(SB), FOREIGN, $0
	MOVD $0, R0
	RET

TEXT clock<>(SB), FOREIGN, $0
	ENTER
	MOVWU R0, R1
	MOVD  RSP, R0
	CBNZ  R1, monotonic
	WINDOWS(imports_systemTime)
	MOVD  (RSP), R0
	MOVD  $UNIX_EPOCH, R1
	SUB   R1, R0
	MOVD  $100, R1
	MUL   R1, R0
	JMP   done

monotonic:
	// Whole seconds and the rest are scaled apart, so that neither overflows.
	WINDOWS(imports_counter)
	MOVD (RSP), R0
	MOVD ·windows+imports_frequency(SB), R1
	MOVD $1000000000, R2
	UDIV R1, R0, R3
	MSUB R1, R0, R3, R0
	MUL  R2, R0
	UDIV R1, R0
	MADD R2, R0, R3, R0

done:
	LEAVE

TEXT random<>(SB), FOREIGN, $0
	ENTER
	WINDOWS(imports_prng)
	CMPW $0, R0
	CSET NE, R0
	LEAVE

TEXT wake<>(SB), FOREIGN, $0
	ENTER
	MOVD ·windows+imports_wakeOne(SB), R9
	MOVD ·windows+imports_wakeAll(SB), R10
	TST  $0xff, R1
	CSEL NE, R10, R9, R9
	CALL (R9)
	LEAVE

// wait(address, value, milliseconds)
TEXT wait<>(SB), FOREIGN, $0
	ENTER
	MOVWU R2, R3
	MOVW  R1, (RSP)
	MOVD  RSP, R1
	MOVD  $4, R2
	WINDOWS(imports_wait)
	LEAVE

DATA ·waitFunction(SB)/8, $wait<>(SB)
GLOBL ·waitFunction(SB), NOPTR, $8
