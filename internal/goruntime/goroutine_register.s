//go:build !((linux || darwin || windows || freebsd) && (amd64 || arm64)) && (386 || amd64 || arm || arm64 || loong64 || ppc64 || ppc64le || riscv64 || s390x) && !plan9

#include "textflag.h"

// getg only reads where Go's assembler keeps the current goroutine.
TEXT ·getg(SB), NOSPLIT, $0
#ifdef GOARCH_386
	MOVL (TLS), AX
	MOVL AX, ret+0(FP)
#endif
#ifdef GOARCH_amd64
	MOVQ (TLS), AX
	MOVQ AX, ret+0(FP)
#endif
#ifdef GOARCH_arm
	MOVW g, ret+0(FP)
#endif
#ifdef GOARCH_loong64
	MOVV g, ret+0(FP)
#endif
#ifdef GOARCH_riscv64
	MOV g, ret+0(FP)
#endif
#ifdef GOARCH_arm64
	MOVD g, ret+0(FP)
#endif
#ifdef GOARCH_ppc64
	MOVD g, ret+0(FP)
#endif
#ifdef GOARCH_ppc64le
	MOVD g, ret+0(FP)
#endif
#ifdef GOARCH_s390x
	MOVD g, ret+0(FP)
#endif
	RET
