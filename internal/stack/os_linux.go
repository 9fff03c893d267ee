//go:build amd64 || arm64

package stack

import (
	"syscall"
	"unsafe"
)

const (
	stackFlags = syscall.MAP_NORESERVE
	onStack    = 0x8000000 // SA_ONSTACK
	withInfo   = 4         // SA_SIGINFO
)

func avoidHugePages(address, size uintptr) { madvise(address, size, syscall.MADV_NOHUGEPAGE) }

func discardPages(address, size uintptr) { madvise(address, size, syscall.MADV_DONTNEED) }

// action is the kernel's struct sigaction.
type action struct {
	handler uintptr
	flags   uint64
	_       uintptr // restorer
	mask    uint64
}

func (a *action) blockAll() { a.mask = ^uint64(0) }

func sigaction(signal syscall.Signal, set, old *action) bool {
	_, _, errno := syscall.RawSyscall6(syscall.SYS_RT_SIGACTION, uintptr(signal), uintptr(unsafe.Pointer(set)), uintptr(unsafe.Pointer(old)), 8, 0, 0)
	return errno == 0
}
