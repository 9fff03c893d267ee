//go:build amd64 || arm64

package stack

import (
	"runtime"
	"syscall"
	"unsafe"
)

const (
	stackFlags = 0
	onStack    = 1    // SA_ONSTACK
	withInfo   = 0x40 // SA_SIGINFO
)

//go:cgo_import_dynamic libc_mmap mmap "/usr/lib/libSystem.B.dylib"
//go:cgo_import_dynamic libc_munmap munmap "/usr/lib/libSystem.B.dylib"
//go:cgo_import_dynamic libc_sigaction sigaction "/usr/lib/libSystem.B.dylib"

// The addresses of jumps to those functions.
var mmapAddress, munmapAddress, sigactionAddress uintptr

// callInt and callPointer call a C function whose result has that type. Go
// keeps them linkable for golang.org/x/sys.

//go:linkname callInt syscall.syscall6
func callInt(function, a, b, c, d, e, f uintptr) (r1, r2 uintptr, err syscall.Errno)

//go:linkname callPointer syscall.syscall6X
func callPointer(function, a, b, c, d, e, f uintptr) (r1, r2 uintptr, err syscall.Errno)

func mmap(address, size, protection, flags uintptr) (uintptr, error) {
	address, _, errno := callPointer(mmapAddress, address, size, protection, flags, ^uintptr(0), 0)
	if errno != 0 {
		return 0, errno
	}
	return address, nil
}

// A failure of munmap or discardPages only leaves memory in use.

func munmap(address, size uintptr) { _, _, _ = callInt(munmapAddress, address, size, 0, 0, 0, 0) }

// discardPages maps fresh pages over the old. The one advice that lowers the footprint,
// MADV_FREE_REUSABLE, needs MADV_FREE_REUSE before the pages are used again, and a stub that
// takes an idle stack can make no call.
func discardPages(address, size uintptr) {
	_, _ = mmap(address, size, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_PRIVATE|syscall.MAP_ANON|syscall.MAP_FIXED)
}

// macOS has no transparent huge pages.
func avoidHugePages(address, size uintptr) {}

// action is libSystem's struct sigaction.
type action struct {
	handler uintptr
	mask    uint32
	flags   int32
}

func (a *action) blockAll() { a.mask = ^uint32(0) }

func sigaction(signal syscall.Signal, set, old *action) bool {
	// Pinning moves both off the stack, where an address would not hold.
	var pinner runtime.Pinner
	defer pinner.Unpin()
	pinner.Pin(set)
	pinner.Pin(old)
	_, _, errno := callInt(sigactionAddress, uintptr(signal), uintptr(unsafe.Pointer(set)), uintptr(unsafe.Pointer(old)), 0, 0, 0)
	return errno == 0
}
