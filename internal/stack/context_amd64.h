// Where each OS keeps the registers of an interrupted thread.
//
// REGISTERS(context, r) points r at them. IF_SENT(info, label) jumps when a
// signal came from a process and not from an instruction.

#ifdef GOOS_linux
#define REGISTERS(context, r) LEAQ 40(context), r
#define IF_SENT(info, label) CMPL 8(info), $0; JLE label
#define INFO_ADDRESS 16
#define CONTEXT_DI 64
#define CONTEXT_SI 72
#define CONTEXT_BP 80
#define CONTEXT_BX 88
#define CONTEXT_AX 104
#define CONTEXT_CX 112
#define CONTEXT_SP 120
#define CONTEXT_PC 128
#endif
