// How a goroutine comes to use its P's stack: see internal/stack/seat.go. It is part of switch_amd64.s.

// seat makes the goroutine in R14 the user of a stack in its P's slot, and returns that in R13, or 0
// if the slow path must. On entry R13 is a stack of the same pool that the goroutine may have used
// last, or 0, and DX is the Entry. It changes only R12, R13, R15 and X0 to X2.
//
// Assembly is never preempted, so the P stays ours throughout.
TEXT seat<>(SB), NOSPLIT|NOFRAME, $0
	MOVQ AX, X0
	MOVQ BX, X1
	MOVQ CX, X2

	// R12 is the P, CX its id, R15 the slots and BX the stack in its slot.
	MOVQ g_m(R14), R12
	ADDQ Entry_pOffset(DX), R12
	MOVQ (R12), R12
	MOVL (R12), CX
	CMPL CX, $const_stackSlots
	JCC  fail
	MOVQ Entry_slots(DX), R15
	MOVQ (R15)(CX*8), BX

	// An empty slot holds a stack that is always owned.
	CMPL  stackHeader_Busy(BX), $1
	JEQ   fail
	CMPQ  R14, stackHeader_User(BX)
	JEQ   seated
	MOVL  $1, AX
	XCHGL AX, stackHeader_Seating(BX)
	TESTL AX, AX
	JNE   fail
	CMPQ  BX, (R15)(CX*8)
	JNE   moved
	MOVL  CX, stackHeader_Slot(BX)
	MOVQ  R14, stackHeader_User(BX)
	MOVL  $0, stackHeader_Seating(BX)

seated:
	// If the goroutine is still the user of a stack on another P, the two change places.
	TESTQ R13, R13
	JEQ   stay
	CMPQ  R13, BX
	JEQ   stay
	CMPQ  R14, stackHeader_User(R13)
	JNE   stay
	CMPL  stackHeader_Busy(R13), $1
	JEQ   stay
	MOVL  $1, AX
	XCHGL AX, stackHeader_Seating(R13)
	TESTL AX, AX
	JNE   stay
	CMPQ  R14, stackHeader_User(R13)
	JNE   taken
	MOVQ  $0, stackHeader_User(BX)
	MOVQ  $0, stackHeader_P(BX)
	MOVL  stackHeader_Slot(R13), AX
	MOVQ  BX, (R15)(AX*8)
	MOVL  CX, stackHeader_Slot(R13)
	MOVQ  R13, (R15)(CX*8)
	MOVQ  R13, BX

taken:
	MOVL $0, stackHeader_Seating(R13)

stay:
	MOVQ R12, stackHeader_P(BX)
	MOVQ BX, R13
	JMP  done

moved:
	MOVL $0, stackHeader_Seating(BX)

fail:
	XORL R13, R13

done:
	MOVQ X0, AX
	MOVQ X1, BX
	MOVQ X2, CX
	RET

DATA ·routines+40(SB)/8, $seat<>(SB)
