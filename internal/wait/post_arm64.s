//go:build linux || darwin || windows || freebsd

#include "go_asm.h"
#include "textflag.h"

// These are C functions of the host table. They use no stack, and only R0 to R6. So every
// large constant is loaded by hand: the assembler would take R27, which C must keep.
#define FOREIGN NOSPLIT|NOFRAME|TOPFRAME

// ELEMENT points R3 at element R2 of an array in the mailbox, which is in R6.
#define ELEMENT(array, shift) \
	MOVD $array, R3; \
	ADD  R6, R3; \
	ADD  R2<<shift, R3

// BUCKET turns the address in R2 into its bucket's index.
#define BUCKET \
	MOVD $const_multiplier, R3; \
	MUL  R3, R2; \
	LSR  $(64-const_bucketBits), R2

// WAITERS loads the count for the address in R0 into R2, after all of the caller's
// stores, and leaves the mailbox in R6.
#define WAITERS \
	DMB   $0xb; \
	MOVD  $·box(SB), R6; \
	MOVD  R0, R2; \
	BUCKET; \
	ELEMENT(mailbox_waiters, 2); \
	LDARW (R3), R2

// ADD_AT adds R4 to the word at R3, and leaves the sum in R2.
#define ADD_AT \
	LDAXR (R3), R2; \
	ADD   R4, R2; \
	STLXR R2, (R3), R5; \
	CBNZW R5, -3(PC)

// awaited(address) returns 0 only if nobody waits there.
TEXT awaited<>(SB), FOREIGN, $0
	WAITERS
	MOVD R2, R0
	RET

// post(address, all)
TEXT post<>(SB), FOREIGN, $0
	WAITERS
	CBZ  R2, done
	TST  $0xff, R1
	CSET NE, R1
	ORR  R1, R0
	ADD  $mailbox_posted, R6, R3
	MOVD $1, R4
	ADD_AT
	AND  $(const_letters-1), R2
	ELEMENT(mailbox_letters, 3)

swap:
	LDAXR (R3), R2
	STLXR R0, (R3), R5
	CBNZW R5, swap
	CBZ   R2, ring

	// R2 is a letter that nobody has read.
	TBZ $0, R2, count
	LSL $32, R4
	SUB $1, R2

count:
	BUCKET
	ELEMENT(mailbox_displaced, 3)
	ADD_AT
	ADD   $mailbox_overrun, R6, R3
	MOVD  $1, R4
	STLRW R4, (R3)

ring:
	ADD    $mailbox_bell, R6, R0
	LDAXRW (R0), R2
	STLXRW ZR, (R0), R5
	CBNZW  R5, ring
	CBZ    R2, done
	MOVD   $1, R1
	MOVD   mailbox_wakeThreads(R6), R2
	JMP    (R2)

done:
	RET

DATA ·functions+0(SB)/8, $post<>(SB)
DATA ·functions+8(SB)/8, $awaited<>(SB)
GLOBL ·functions(SB), NOPTR, $16
