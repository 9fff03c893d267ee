#include "go_asm.h"
#include "textflag.h"
#include "table.h"
#include "windows.h"

// Windows preserves every register that System V does, and DI and SI too.

// ENTER makes a frame of 32 bytes for the callee, a free word at 32(SP), and
// the saved stack limit.
#define ENTER \
	ADJSP $56; \
	MOVQ  TEB_StackLimit(GS), AX; \
	MOVQ  AX, 40(SP); \
	MOVQ  $0, TEB_StackLimit(GS)

#define LEAVE \
	MOVQ  40(SP), CX; \
	MOVQ  CX, TEB_StackLimit(GS); \
	ADJSP $-56; \
	RET

#define WINDOWS(function) MOVQ ·windows+function(SB), AX; CALL AX

TEXT map<>(SB), FOREIGN, $0
	ENTER
	XORL CX, CX
	MOVQ DI, DX
	MOVL $MEM_COMMIT_RESERVE, R8
	MOVL $PAGE_READWRITE, R9
	WINDOWS(imports_virtualAlloc)
	LEAVE

TEXT unmap<>(SB), FOREIGN, $0
	ENTER
	MOVQ DI, CX
	XORL DX, DX
	MOVL $MEM_RELEASE, R8
	WINDOWS(imports_virtualFree)
	LEAVE

// Unlocking pages that are not locked takes them out of the working set.
TEXT discard<>(SB), FOREIGN, $0
	ENTER
	MOVQ DI, CX
	MOVQ SI, DX
	MOVL $MEM_RESET, R8
	MOVL $PAGE_READWRITE, R9
	WINDOWS(imports_virtualAlloc)
	MOVQ DI, CX
	MOVQ SI, DX
	WINDOWS(imports_virtualUnlock)
	LEAVE

TEXT remap<>(SB), FOREIGN, $0
	XORL AX, AX
	RET

TEXT clock<>(SB), FOREIGN, $0
	ENTER
	LEAQ   32(SP), CX
	TESTL  DI, DI
	JNZ    monotonic
	WINDOWS(imports_systemTime)
	MOVQ   $-UNIX_EPOCH, AX
	ADDQ   32(SP), AX
	IMUL3Q $100, AX, AX
	JMP    done

monotonic:
	WINDOWS(imports_counter)
	MOVL $1000000000, AX
	MULQ 32(SP)
	DIVQ ·windows+imports_frequency(SB)

done:
	LEAVE

TEXT random<>(SB), FOREIGN, $0
	ENTER
	MOVQ    DI, CX
	MOVQ    SI, DX
	WINDOWS(imports_prng)
	TESTL   AX, AX
	SETNE   AX
	MOVBLZX AX, AX
	LEAVE

TEXT wake<>(SB), FOREIGN, $0
	ENTER
	MOVQ    DI, CX
	MOVQ    ·windows+imports_wakeOne(SB), AX
	TESTB   SI, SI
	CMOVQNE ·windows+imports_wakeAll(SB), AX
	CALL    AX
	LEAVE

// wait(address, value, milliseconds)
TEXT wait<>(SB), FOREIGN, $0
	ENTER
	MOVL DX, R9
	MOVQ DI, CX
	MOVL SI, 32(SP)
	LEAQ 32(SP), DX
	MOVL $4, R8
	WINDOWS(imports_wait)
	LEAVE

DATA ·waitFunction(SB)/8, $wait<>(SB)
GLOBL ·waitFunction(SB), NOPTR, $8
