// The loop that answers call-outs. It is part of switch_amd64.s, whose static routines it uses.

// The frame of relay. The first three words are for what it calls.
#define relay_back 24

#define g_stackguard0 16

// COPY_SHORTCUT sets the copy in the stack in R13. The call's own keeps the funcs alive, and they
// are in the heap, as the table of handles holds them.
#define COPY_SHORTCUT \
	MOVQ c+0(FP), CX; \
	MOVQ (call_shortcut+shortcut_Handle)(CX), AX; MOVQ AX, (const_shortcutCopy+shortcut_Handle)(R13); \
	MOVQ (call_shortcut+shortcut_Call)(CX), AX; MOVQ AX, (const_shortcutCopy+shortcut_Call)(R13); \
	MOVQ (call_shortcut+shortcut_Predicate)(CX), AX; MOVQ AX, (const_shortcutCopy+shortcut_Predicate)(R13)

// relay is arranged so that the CPU predicts every return. Rust calls pause, which comes here by a
// jump; and this goes to resume by a jump, which returns for pause. Each time control reaches
// "back", R13 is the stack, SI is its request, and R14 and X15 are as Go needs them. The stack checks
// of the Go code that it calls are where a loop of call-outs is preempted.
TEXT ·relay(SB), NOSPLIT, $32-16
	NO_LOCAL_POINTERS
	MOVQ  (TLS), R14
	XORPS X15, X15
	MOVQ  s+8(FP), R13
	MOVQ  stackHeader_Request(R13), SI
	COPY_SHORTCUT
	CALL  noteBack<>(SB)

	// back:
	TESTQ SI, SI
	JZ    done

	// On Windows only answer keeps the watcher informed.
#ifndef GOOS_windows
	CMPQ    request_Service(SI), $const_serviceCallback
	JNE     other
	MOVQ    const_frameHandle(SI), AX
	XORQ    (const_shortcutCopy+shortcut_Handle)(R13), AX
	MOVBLZX const_frameOp(SI), BX
	ORQ     const_frameHeld(SI), BX
	ORQ     BX, AX
	JNE     answer
	MOVQ    (const_shortcutCopy+shortcut_Predicate)(R13), DX
	TESTQ   DX, DX
	JNE     predicate

	LEAQ request_Args(SI), AX
	MOVQ (const_shortcutCopy+shortcut_Call)(R13), DX
	MOVQ (DX), R12
	CALL R12
	MOVQ s+8(FP), R13
	JMP  resume<>(SB)

predicate:
	// A func that calls nothing has no stack check, so this stands for it.
	CMPQ SP, g_stackguard0(R14)
	JLS  answer

	// Go ignores the bits of a register above an argument's size, and leaves those of a result undefined.
	MOVQ    const_frameWord(SI), AX
	MOVQ    (DX), R12
	CALL    R12
	MOVQ    s+8(FP), R13
	MOVQ    stackHeader_Request(R13), SI
	MOVBLZX AX, AX
	MOVQ    AX, const_frameWord(SI)
	JMP     resume<>(SB)

other:
	CMPQ  request_Service(SI), $const_firstSystemService
	JCS   answer
	MOVQ  c+0(FP), AX
	MOVQ  SI, BX
	MOVQ  ·chooseFunc(SB), DX
	MOVQ  (DX), R12
	CALL  R12
	MOVQ  s+8(FP), R13
	TESTQ DI, DI
	JZ    answer
	MOVQ  DI, DX
	MOVQ  (DX), R12
	CALL  R12
	MOVQ  c+0(FP), AX
	MOVQ  ·mayGoOnFunc(SB), DX
	JMP   ask

answer:
#endif

	MOVQ c+0(FP), AX
	MOVQ R13, BX
	MOVQ ·answerFunc(SB), DX

ask:
	MOVQ  (DX), R12
	CALL  R12
	TESTB AX, AX
	JZ    done
	MOVQ  s+8(FP), R13
	COPY_SHORTCUT
	JMP  resume<>(SB)

done:
	RET

// noteBack puts its return address in relay's frame.
TEXT noteBack<>(SB), NOSPLIT|NOFRAME, $0
	MOVQ (SP), AX
	MOVQ AX, (8+relay_back)(SP)
	RET

// resume does what switchTo would if relay had called it from "back", for the stack in R13, which
// is paused, busy and not blocking. Until it has a return address, tracebacks must stop here.
TEXT resume<>(SB), NOSPLIT|NOFRAME|TOPFRAME, $NO_FRAME
	MOVQ relay_back(SP), DX
	MOVQ SP, SI
	SUBQ $8, SP
	MOVQ DX, (SP)
	MOVQ SP, stackHeader_GoSP(R13)
	MOVQ BP, stackHeader_GoBP(R13)
	MOVQ g_m(R14), CX
	MOVQ ·markOffset(SB), BX
	MARK(CX, BX, DX, SI)

#ifdef GOOS_windows
	FLDCW x87Control<>(SB)
#endif

	MOVQ stackHeader_ForeignSP(R13), R11
	LEAQ 48(R11), SP
	RESTORE_RUST(R11)
	RET
