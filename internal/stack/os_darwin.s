//go:build amd64 || arm64

#include "textflag.h"

// Go cannot take the address of a dynamic import, only of a jump to it.

TEXT mmap<>(SB), NOSPLIT, $0-0
	JMP libc_mmap(SB)

TEXT munmap<>(SB), NOSPLIT, $0-0
	JMP libc_munmap(SB)

TEXT sigaction<>(SB), NOSPLIT, $0-0
	JMP libc_sigaction(SB)

DATA ·mmapAddress(SB)/8, $mmap<>(SB)
GLOBL ·mmapAddress(SB), RODATA, $8
DATA ·munmapAddress(SB)/8, $munmap<>(SB)
GLOBL ·munmapAddress(SB), RODATA, $8
DATA ·sigactionAddress(SB)/8, $sigaction<>(SB)
GLOBL ·sigactionAddress(SB), RODATA, $8
