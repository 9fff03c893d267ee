// The fast path of blocking calls. It is part of switch_amd64.s, whose static routines it uses.

#define g_stackLo 0
#define g_stackHi 8
#define g_stackguard 16

// The frame of blocking. Its last six words are the only pointers.
#define frame_entry 0
#define frame_stack 8
#define frame_words 16
#define frame_kept 64

// Go 1.24's linker knows a pointer map only by this prefix to its name.
DATA gclocals·kept<>+0(SB)/4, $1
DATA gclocals·kept<>+4(SB)/4, $6
DATA gclocals·kept<>+8(SB)/1, $0x3f
GLOBL gclocals·kept<>(SB), RODATA|NOPTR, $9

// blocking is the stub of every blocking entry with at most six words and one
// result. It is called as a Go func whose closure, in DX, is an Entry. It does
// what the slow path would, unless a buffer lies in the goroutine's stack.
TEXT blocking<>(SB), NOSPLIT, $112
	FUNCDATA $FUNCDATA_LocalsPointerMaps, gclocals·kept<>(SB)

	// This leaves room for entersyscall, and lets a loop of calls be preempted.
	CMPQ SP, g_stackguard(R14)
	JLS  slow
	MOVQ g_m(R14), R12
	MOVQ Entry_pOffset(DX), R13
	MOVQ (R12)(R13*1), R13
	MOVL (R13), R13
	CMPL R13, $const_stackSlots
	JCC  slow
	MOVQ Entry_slots(DX), R12
	MOVQ (R12)(R13*8), R13
	CMPQ R14, stackHeader_User(R13)
	JEQ  seated
	XORL R13, R13
	CALL seat<>(SB)
	CMPQ R13, $0
	JEQ  slow

seated:
	CMPL stackHeader_Busy(R13), $0
	JNE  slow

	MOVQ   AX, (frame_words+0)(SP)
	MOVQ   BX, (frame_words+8)(SP)
	MOVQ   CX, (frame_words+16)(SP)
	MOVQ   DI, (frame_words+24)(SP)
	MOVQ   SI, (frame_words+32)(SP)
	MOVQ   R8, (frame_words+40)(SP)
	MOVUPS X15, (frame_kept+0)(SP)
	MOVUPS X15, (frame_kept+16)(SP)
	MOVUPS X15, (frame_kept+32)(SP)
	MOVL   Entry_pointerWords(DX), R9
	TESTL  R9, R9
	JNE    keep

claim:
	MOVQ DX, frame_entry(SP)
	MOVQ R13, frame_stack(SP)
	MOVL $1, stackHeader_Busy(R13)
	MOVL $1, stackHeader_Blocking(R13)
	MOVQ ·enterSyscallFunc(SB), DX
	MOVQ (DX), R12
	CALL R12

	MOVQ frame_entry(SP), R12
	MOVQ frame_stack(SP), R13
	MOVQ (frame_words+0)(SP), DI
	MOVQ (frame_words+8)(SP), SI
	MOVQ (frame_words+16)(SP), DX
	MOVQ (frame_words+24)(SP), CX
	MOVQ (frame_words+32)(SP), R8
	MOVQ (frame_words+40)(SP), R9
	CALL run<>(SB)
	MOVL $0, stackHeader_Blocking(R13)
	MOVQ stackHeader_Request(R13), DX
	ORQ  stackHeader_Status(R13), DX
	JNE  unusual
	MOVQ stackHeader_Value(R13), AX
	MOVQ AX, frame_words(SP)
	MOVL $0, stackHeader_Busy(R13)
	MOVQ ·exitSyscallFunc(SB), DX
	MOVQ (DX), R12
	CALL R12
	MOVQ frame_words(SP), AX
	RET

keep:
	// R9 has a bit for each word that is a pointer.
	BSFL  R9, R10
	BTRL  R10, R9
	MOVQ  frame_words(SP)(R10*8), R11
	MOVQ  R11, frame_kept(SP)(R10*8)
	CMPQ  R11, g_stackLo(R14)
	JCS   elsewhere
	CMPQ  R11, g_stackHi(R14)
	JCS   slow

elsewhere:
	TESTL R9, R9
	JNE   keep
	JMP   claim

unusual:
	MOVQ ·exitSyscallFunc(SB), DX
	MOVQ (DX), R12
	CALL R12
	MOVQ (frame_words+0)(SP), AX
	MOVQ (frame_words+8)(SP), BX
	MOVQ (frame_words+16)(SP), CX
	MOVQ (frame_words+24)(SP), DI
	MOVQ (frame_words+32)(SP), SI
	MOVQ (frame_words+40)(SP), R8
	MOVQ frame_entry(SP), DX
	MOVQ frame_stack(SP), R12
	RET  enter<>(SB)

slow:
	RET slow<>(SB)

// run calls the shim of the Entry in R12 on the busy stack in R13, inside a
// system call, with its words in C's registers. It returns with R13, g and X15
// as they were: by itself, or by way of leave if the shim pauses.
TEXT run<>(SB), NOSPLIT|NOFRAME, $0
#ifdef GOOS_windows
	FLDCW x87Control<>(SB)
#endif

	MOVQ  SP, stackHeader_GoSP(R13)
	MOVQ  BP, stackHeader_GoBP(R13)
	MOVQ  R12, stackHeader_Entry(R13)
	MOVQ  $0, stackHeader_Request(R13)
	MOVQ  ·cgoOffset(SB), BX
	ADDQ  g_m(R14), BX
	INCL  (BX)
	MOVQ  Entry_shim(R12), AX
	MOVQ  SP, R12
	MOVQ  R13, SP
	CALL  AX
	CMPQ  stackHeader_Request(R13), $0
	JNE   resumed
	MOVQ  R12, SP
	DECL  (BX)
	MOVQ  AX, stackHeader_Value(R13)
	MOVQ  DX, stackHeader_Status(R13)
	XORPS X15, X15
	RET

resumed:
	JMP finish<>(SB)

DATA ·blockingStub(SB)/8, $blocking<>(SB)
GLOBL ·blockingStub(SB), NOPTR, $8
