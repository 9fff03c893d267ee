//go:build linux || darwin || windows || freebsd

#include "go_asm.h"
#include "textflag.h"
#include "functions.h"

#define CHECK(r) EOR R19, r; ORR r, R1

// The frame's address stays in R19, and Go's SP and link register in R20 and
// R21. The other callee-saved registers hold copies of R19.
TEXT ·call(SB), NOSPLIT|NOFRAME, $0-8
	MOVD  f+0(FP), R19
	MOVD  48(g), R8
	MOVD  R8, frame_thread(R19)
	MOVD  RSP, R20
	MOVD  R30, R21
	MOVD  frame_pool(R19), R9
	CBZ   R9, mark
	MOVD  frame_p(R19), R0
	MOVD  (R8)(R0), R0
	MOVWU (R0), R0
	CMP   $const_slots, R0
	BHS   done
	MOVD  (R9)(R0<<3), R0
	LDARW (R0), R1
	CBNZW R1, done
	MOVD  R0, frame_stack(R19)

mark:
	MOVD frame_mark(R19), R0
	CBZ  R0, switch
	ADD  R8, R0
	STP  (R20, R21), (R0)
	MOVD frame_libcall(R19), R0
	CBZ  R0, switch
	ADD  R8, R0
	MOVD g, 16(R0)
	STP  (R21, R20), (R0)

switch:
	SUB  $16, R20, R1
	MOVD frame_stack(R19), R0
	CBZ  R0, call
	MOVD R20, const_goSP(R0)
	MOVD R21, const_goPC(R0)
	MOVD R29, const_goBP(R0)
	MOVD R0, R1

call:
	MOVD R1, RSP
	EOR  R29, g, R0
	MOVD R0, frame_damage(R19)
	MOVD R19, R22
	MOVD R19, R23
	MOVD R19, R24
	MOVD R19, R25
	MOVD R19, R26
	MOVD R19, R27
	MOVD frame_a(R19), R0
	MOVD frame_b(R19), R1
	MOVD frame_c(R19), R2
	MOVD frame_function(R19), R3
	CALL (R3)
	MOVD R20, RSP
	MOVD R21, R30
	MOVD R0, frame_result(R19)
	MOVD frame_damage(R19), R1
	EOR  R29, R1
	EOR  g, R1
	CHECK(R22)
	CHECK(R23)
	CHECK(R24)
	CHECK(R25)
	CHECK(R26)
	CHECK(R27)
	MOVD R1, frame_damage(R19)

	MOVD frame_thread(R19), R8
	MOVD frame_mark(R19), R0
	CBZ  R0, done
	MOVD ZR, (R8)(R0)
	MOVD frame_libcall(R19), R0
	CBZ  R0, done
	ADD  R8, R0
	MOVD ZR, 8(R0)

done:
	RET

TEXT dig<>(SB), NOSPLIT|NOFRAME|TOPFRAME, $0
	MOVD RSP, R2
	SUB  R0, R2, R3
	MOVD $1024, R5  // the linker would count a constant as a frame
	MOVD $0, R0

down:
	SUB  R5, RSP
	MOVD R1, (RSP)
	CMP  R3, RSP
	BHI  down

up:
	MOVD (RSP), R4
	CMP  R1, R4
	CINC NE, R0, R0
	ADD  R5, RSP
	CMP  R2, RSP
	BNE  up
	RET

TEXT load<>(SB), NOSPLIT|NOFRAME|TOPFRAME, $0
	MOVD (R0), R0
	RET

TEXT illegal<>(SB), NOSPLIT|NOFRAME|TOPFRAME, $0
	WORD $0
	RET

TEXT trap<>(SB), NOSPLIT|NOFRAME|TOPFRAME, $0
	BRK $0xf000
	RET

TEXT divide<>(SB), NOSPLIT|NOFRAME|TOPFRAME, $0
	UDIV R0, R0
	RET
