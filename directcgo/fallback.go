//go:build cgo && !((linux || darwin || windows) && (amd64 || arm64))

package directcgo

import (
	"unsafe"

	"github.com/rustgo/rustgo/cgocall"
)

// Call calls void fn(void *arg, void *ret). C must not keep either pointer, or
// store a Go pointer. A nil fn panics.
func Call(fn, arg, ret unsafe.Pointer) {
	cgocall.CallFuncG0P2(fn, arg, ret)
}
