//go:build (linux || freebsd) && (amd64 || arm64)

package native

import "syscall"

// The functions, by the numbers of their system calls.
const (
	Read     = syscall.SYS_READ
	Write    = syscall.SYS_WRITE
	Readv    = syscall.SYS_READV
	Writev   = syscall.SYS_WRITEV
	Preadv   = syscall.SYS_PREADV
	Pwritev  = syscall.SYS_PWRITEV
	Fcntl    = syscall.SYS_FCNTL
	Ioctl    = syscall.SYS_IOCTL
	Mmap     = syscall.SYS_MMAP
	Munmap   = syscall.SYS_MUNMAP
	Mprotect = syscall.SYS_MPROTECT
	Msync    = syscall.SYS_MSYNC
	Madvise  = syscall.SYS_MADVISE
	Mlock    = syscall.SYS_MLOCK
	Munlock  = syscall.SYS_MUNLOCK
)

func callLong(function, a, b, c, d, e, f uintptr) (r1, r2 uintptr, err syscall.Errno) {
	return syscall.Syscall6(function, a, b, c, d, e, f)
}

func callInt(function, a, b, c uintptr) (r1, r2 uintptr, err syscall.Errno) {
	return syscall.Syscall(function, a, b, c)
}
