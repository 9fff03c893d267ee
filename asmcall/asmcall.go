//go:build (linux || darwin || windows) && (amd64 || arm64)

package asmcall

import (
	"unsafe"

	"github.com/rustgo/rustgo/internal/ccall"
)

// CallFuncG0P0 calls fn() on a large stack.
//
//go:nosplit
func CallFuncG0P0(fn unsafe.Pointer) {
	ccall.Switched(uintptr(fn), 0, 0, 0)
}

// CallFuncG0P1 calls fn(arg0) on a large stack.
//
//go:nosplit
func CallFuncG0P1(fn, arg0 unsafe.Pointer) {
	ccall.Written(arg0, nil, nil)
	ccall.Switched(uintptr(fn), uintptr(arg0), 0, 0)
}

// CallFuncG0P2 calls fn(arg0, arg1) on a large stack.
//
//go:nosplit
func CallFuncG0P2(fn, arg0, arg1 unsafe.Pointer) {
	ccall.Written(arg0, arg1, nil)
	ccall.Switched(uintptr(fn), uintptr(arg0), uintptr(arg1), 0)
}

// CallFuncG0P3 calls fn(arg0, arg1, arg2) on a large stack.
//
//go:nosplit
func CallFuncG0P3(fn, arg0, arg1, arg2 unsafe.Pointer) {
	ccall.Written(arg0, arg1, arg2)
	ccall.Switched(uintptr(fn), uintptr(arg0), uintptr(arg1), uintptr(arg2))
}

// CallFuncP0 calls fn() on the goroutine's stack, of which it may use 2 KiB.
//
//go:nosplit
func CallFuncP0(fn unsafe.Pointer) {
	ccall.InPlace(uintptr(fn), 0, 0, 0)
}

// CallFuncP1 calls fn(arg0) on the goroutine's stack, of which it may use 2 KiB.
//
//go:nosplit
func CallFuncP1(fn, arg0 unsafe.Pointer) {
	ccall.Written(arg0, nil, nil)
	ccall.InPlace(uintptr(fn), uintptr(arg0), 0, 0)
}

// CallFuncP2 calls fn(arg0, arg1) on the goroutine's stack, of which it may use 2 KiB.
//
//go:nosplit
func CallFuncP2(fn, arg0, arg1 unsafe.Pointer) {
	ccall.Written(arg0, arg1, nil)
	ccall.InPlace(uintptr(fn), uintptr(arg0), uintptr(arg1), 0)
}

// CallFuncP3 calls fn(arg0, arg1, arg2) on the goroutine's stack, of which it may use 2 KiB.
//
//go:nosplit
func CallFuncP3(fn, arg0, arg1, arg2 unsafe.Pointer) {
	ccall.Written(arg0, arg1, arg2)
	ccall.InPlace(uintptr(fn), uintptr(arg0), uintptr(arg1), uintptr(arg2))
}
