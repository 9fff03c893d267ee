//go:build linux || darwin || windows || freebsd

#include "go_asm.h"
#include "textflag.h"

// These are C functions of the host table. They use no stack, and only registers that
// System V lets them change. LEAQ is the one way to a global that spares R15 in a plugin.
#define FOREIGN NOSPLIT|NOFRAME|TOPFRAME

// BUCKET turns the address in AX into its bucket's index.
#define BUCKET \
	MOVQ  $const_multiplier, CX; \
	IMULQ CX, AX; \
	SHRQ  $(64-const_bucketBits), AX

// WAITERS loads the count for the address in DI into AX, after all of the caller's
// stores, and leaves the mailbox in R8.
#define WAITERS \
	LOCK; ORL $0, (SP); \
	LEAQ ·box(SB), R8; \
	MOVQ DI, AX; \
	BUCKET; \
	MOVL mailbox_waiters(R8)(AX*4), AX

// awaited(address) returns 0 only if nobody waits there.
TEXT awaited<>(SB), FOREIGN, $0
	WAITERS
	RET

// post(address, all)
TEXT post<>(SB), FOREIGN, $0
	WAITERS
	TESTL AX, AX
	JZ    done
	XORL  AX, AX
	TESTB SI, SI
	SETNE AX
	ORQ   DI, AX
	MOVL  $1, DX
	LOCK; XADDQ DX, mailbox_posted(R8)
	ANDL  $(const_letters-1), DX
	XCHGQ AX, mailbox_letters(R8)(DX*8)
	TESTQ AX, AX
	JZ    ring

	// AX is a letter that nobody has read.
	MOVL  $1, DX
	BTRQ  $0, AX
	JCC   count
	SHLQ  $32, DX

count:
	BUCKET
	LOCK; ADDQ DX, mailbox_displaced(R8)(AX*8)
	MOVL $1, mailbox_overrun(R8)

ring:
	XORL  AX, AX
	XCHGL AX, mailbox_bell(R8)
	TESTL AX, AX
	JZ    done
	LEAQ  mailbox_bell(R8), DI
	MOVL  $1, SI
	MOVQ  mailbox_wakeThreads(R8), AX
	JMP   AX

done:
	RET

DATA ·functions+0(SB)/8, $post<>(SB)
DATA ·functions+8(SB)/8, $awaited<>(SB)
GLOBL ·functions(SB), NOPTR, $16
