//go:build amd64 || arm64

package stack

import (
	"syscall"
	"unsafe"
)

const (
	stackFlags = 0
	onStack    = 1    // SA_ONSTACK
	withInfo   = 0x40 // SA_SIGINFO
)

// FreeBSD makes a huge page only of pages that are all in use.
func avoidHugePages(address, size uintptr) {}

func discardPages(address, size uintptr) { madvise(address, size, 5) } // MADV_FREE

// action is the kernel's struct sigaction.
type action struct {
	handler uintptr
	flags   int32
	mask    [4]int32
}

func (a *action) blockAll() { a.mask = [4]int32{-1, -1, -1, -1} }

func sigaction(signal syscall.Signal, set, old *action) bool {
	_, _, errno := syscall.RawSyscall(syscall.SYS_SIGACTION, uintptr(signal), uintptr(unsafe.Pointer(set)), uintptr(unsafe.Pointer(old)))
	return errno == 0
}
