//go:build cgo && !((linux || darwin || windows) && (amd64 || arm64))

package asmcall

import (
	"unsafe"

	"github.com/rustgo/rustgo/cgocall"
)

// CallFuncG0P0 calls fn() through cgo.
func CallFuncG0P0(fn unsafe.Pointer) {
	cgocall.CallFuncG0P0(fn)
}

// CallFuncG0P1 calls fn(arg0) through cgo.
func CallFuncG0P1(fn, arg0 unsafe.Pointer) {
	cgocall.CallFuncG0P1(fn, arg0)
}

// CallFuncG0P2 calls fn(arg0, arg1) through cgo.
func CallFuncG0P2(fn, arg0, arg1 unsafe.Pointer) {
	cgocall.CallFuncG0P2(fn, arg0, arg1)
}

// CallFuncG0P3 calls fn(arg0, arg1, arg2) through cgo.
func CallFuncG0P3(fn, arg0, arg1, arg2 unsafe.Pointer) {
	cgocall.CallFuncG0P3(fn, arg0, arg1, arg2)
}

// CallFuncP0 calls fn() through cgo.
func CallFuncP0(fn unsafe.Pointer) {
	cgocall.CallFuncP0(fn)
}

// CallFuncP1 calls fn(arg0) through cgo.
func CallFuncP1(fn, arg0 unsafe.Pointer) {
	cgocall.CallFuncP1(fn, arg0)
}

// CallFuncP2 calls fn(arg0, arg1) through cgo.
func CallFuncP2(fn, arg0, arg1 unsafe.Pointer) {
	cgocall.CallFuncP2(fn, arg0, arg1)
}

// CallFuncP3 calls fn(arg0, arg1, arg2) through cgo.
func CallFuncP3(fn, arg0, arg1, arg2 unsafe.Pointer) {
	cgocall.CallFuncP3(fn, arg0, arg1, arg2)
}
