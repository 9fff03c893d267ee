// Where each OS keeps the registers of an interrupted thread.
// REGISTERS(context, r) points r at them.

#ifdef GOOS_linux
#define REGISTERS(context, r) LEAQ 40(context), r
#define CONTEXT_DI 64
#define CONTEXT_SI 72
#define CONTEXT_BP 80
#define CONTEXT_BX 88
#define CONTEXT_AX 104
#define CONTEXT_CX 112
#define CONTEXT_SP 120
#define CONTEXT_PC 128
#endif

#ifdef GOOS_freebsd
#define REGISTERS(context, r) LEAQ 16(context), r
#define CONTEXT_DI 8
#define CONTEXT_SI 16
#define CONTEXT_CX 32
#define CONTEXT_AX 56
#define CONTEXT_BX 64
#define CONTEXT_BP 72
#define CONTEXT_PC 160
#define CONTEXT_SP 184
#endif

#ifdef GOOS_darwin
#define REGISTERS(context, r) MOVQ 48(context), r
#define CONTEXT_AX 16
#define CONTEXT_BX 24
#define CONTEXT_CX 32
#define CONTEXT_DI 48
#define CONTEXT_SI 56
#define CONTEXT_BP 64
#define CONTEXT_SP 72
#define CONTEXT_PC 144
#endif

#ifdef GOOS_windows
#define CONTEXT_AX 120
#define CONTEXT_CX 128
#define CONTEXT_DX 136
#define CONTEXT_BX 144
#define CONTEXT_SP 152
#define CONTEXT_BP 160
#define CONTEXT_SI 168
#define CONTEXT_DI 176
#define CONTEXT_PC 248
#endif
