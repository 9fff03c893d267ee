//go:build amd64 || arm64

#include "textflag.h"

// Go cannot take the address of a dynamic import, only of a jump to it. A jump leaves the
// registers and the stack as the caller set them.
#define FUNCTION(variable, jump, target) \
TEXT jump<>(SB), NOSPLIT, $0-0; \
	JMP target(SB); \
DATA variable(SB)/8, $jump<>(SB); \
GLOBL variable(SB), RODATA, $8

FUNCTION(·Read, read, libc_read)
FUNCTION(·Write, write, libc_write)
FUNCTION(·Pread, pread, libc_pread)
FUNCTION(·Pwrite, pwrite, libc_pwrite)
FUNCTION(·Readv, readv, libc_readv)
FUNCTION(·Writev, writev, libc_writev)
FUNCTION(·Preadv, preadv, libc_preadv)
FUNCTION(·Pwritev, pwritev, libc_pwritev)
FUNCTION(·Fcntl, fcntl, libc_fcntl)
FUNCTION(·Poll, poll, libc_poll)
FUNCTION(·Ioctl, ioctl, libc_ioctl)
FUNCTION(·Mmap, mmap, libc_mmap)
FUNCTION(·Munmap, munmap, libc_munmap)
FUNCTION(·Mprotect, mprotect, libc_mprotect)
FUNCTION(·Msync, msync, libc_msync)
FUNCTION(·Madvise, madvise, libc_madvise)
FUNCTION(·Mlock, mlock, libc_mlock)
FUNCTION(·Munlock, munlock, libc_munlock)
