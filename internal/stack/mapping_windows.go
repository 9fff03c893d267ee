//go:build amd64 || arm64

package stack

import (
	"syscall"
	"unsafe"
)

var (
	kernel32       = syscall.NewLazyDLL("kernel32.dll")
	virtualAlloc   = kernel32.NewProc("VirtualAlloc")
	virtualFree    = kernel32.NewProc("VirtualFree")
	virtualUnlock  = kernel32.NewProc("VirtualUnlock")
	virtualProtect = kernel32.NewProc("VirtualProtect")
)

const (
	memCommit  = 0x1000
	memReserve = 0x2000
	memRelease = 0x8000
	memReset   = 0x80000

	pageNoAccess  = 0x01
	pageReadWrite = 0x04
	pageGuard     = 0x100
)

// mapStack maps size bytes above a guard, with their top aligned to mask+1.
//
// Windows delivers an exception on the stack that caused it. So the guard is a
// page that faults once, then room for the delivery, then no access. Committing
// charges the page file's quota, but takes no memory until a page is touched.
func mapStack(size, guard, mask uintptr) (top uintptr, err error) {
	// Part of a reservation cannot be freed, and another thread could take the
	// place between a release and a second try, so the slack stays reserved.
	// Windows has no limit on address space for it to count against.
	length := guard + size + mask + 1
	start, _, err := virtualAlloc.Call(0, length, memReserve, pageNoAccess)
	if start == 0 {
		return 0, err
	}
	top = (start + length) &^ mask
	limit, page := top-size, uintptr(syscall.Getpagesize())
	done, _, err := virtualAlloc.Call(limit-granule, granule+size, memCommit, pageReadWrite)
	if done != 0 {
		var old uint32
		done, _, err = virtualProtect.Call(limit-page, page, pageReadWrite|pageGuard, uintptr(unsafe.Pointer(&old)))
	}
	if done == 0 {
		_, _, _ = virtualFree.Call(start, 0, memRelease)
		return 0, err
	}
	return top, nil
}

// discardPages forgets the pages' contents. Unlocking pages that are not locked
// then takes them out of the working set. A failure only leaves memory in use.
func discardPages(address, size uintptr) {
	_, _, _ = virtualAlloc.Call(address, size, memReset, pageReadWrite)
	_, _, _ = virtualUnlock.Call(address, size)
}
