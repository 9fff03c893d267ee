//go:build (linux || freebsd) && (amd64 || arm64)

package stack

import "syscall"

func mmap(address, size, protection, flags uintptr) (uintptr, error) {
	address, _, errno := syscall.Syscall6(syscall.SYS_MMAP, address, size, protection, flags, ^uintptr(0), 0)
	if errno != 0 {
		return 0, errno
	}
	return address, nil
}

// A failure of either call below only leaves memory in use.

func munmap(address, size uintptr) {
	_, _, _ = syscall.Syscall(syscall.SYS_MUNMAP, address, size, 0)
}

func madvise(address, size, advice uintptr) {
	_, _, _ = syscall.Syscall(syscall.SYS_MADVISE, address, size, advice)
}
