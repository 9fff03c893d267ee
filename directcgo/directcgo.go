//go:build (linux || darwin || windows) && (amd64 || arm64)

package directcgo

import (
	"unsafe"

	"github.com/rustgo/rustgo/internal/ccall"
)

// Call calls void fn(void *arg, void *ret). C must not keep either pointer, or
// store a Go pointer. A nil fn panics.
//
//go:nosplit
func Call(fn, arg, ret unsafe.Pointer) {
	ccall.Written(arg, ret, nil)
	ccall.Switched(uintptr(fn), uintptr(arg), uintptr(ret), 0)
}
