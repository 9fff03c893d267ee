// Package rt is the runtime of generated packages.
package rt

import (
	"runtime"
	"unsafe"
)

// The call path declares these, and replaces this file.
const statusRefused, statusWait = 1, 5

func foreign(address uintptr) unsafe.Pointer { return *(*unsafe.Pointer)(unsafe.Pointer(&address)) }

func wait(uintptr, uint32, int64) { runtime.Gosched() }
