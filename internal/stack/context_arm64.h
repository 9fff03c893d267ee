// Where each OS keeps the registers of an interrupted thread.
// REGISTERS(context, r) points r at x0, which x1 to x30, SP and PC follow.

#ifdef GOOS_linux
#define REGISTERS(context, r) ADD $184, context, r
#endif

#ifdef GOOS_freebsd
#define REGISTERS(context, r) ADD $16, context, r
#endif

#ifdef GOOS_darwin
#define REGISTERS(context, r) MOVD 48(context), r; ADD $16, r
#endif

#ifdef GOOS_windows
#define REGISTERS(context, r) ADD $8, context, r
#endif

#define CONTEXT_R0 0
#define CONTEXT_R2 16
#define CONTEXT_R4 32
#define CONTEXT_G 224
#define CONTEXT_FP 232
#define CONTEXT_SP 248
#define CONTEXT_PC 256
