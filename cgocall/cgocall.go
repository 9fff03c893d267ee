//go:build cgo

// Package cgocall has the functions of package asmcall, made of ordinary cgo calls.
//
// They are slower, but C may block and may call Go. All eight run on the thread's
// own stack. Arguments escape to the heap and stay valid until the call returns;
// as in asmcall, they may point to memory that holds Go pointers. A nil fn panics.
package cgocall

import "unsafe"

// CallFuncG0P0 calls fn().
func CallFuncG0P0(fn unsafe.Pointer) {
	call(0, fn, nil, nil, nil)
}

// CallFuncG0P1 calls fn(arg0).
func CallFuncG0P1(fn, arg0 unsafe.Pointer) {
	call(1, fn, arg0, nil, nil)
}

// CallFuncG0P2 calls fn(arg0, arg1).
func CallFuncG0P2(fn, arg0, arg1 unsafe.Pointer) {
	call(2, fn, arg0, arg1, nil)
}

// CallFuncG0P3 calls fn(arg0, arg1, arg2).
func CallFuncG0P3(fn, arg0, arg1, arg2 unsafe.Pointer) {
	call(3, fn, arg0, arg1, arg2)
}

// CallFuncP0 calls fn().
func CallFuncP0(fn unsafe.Pointer) {
	call(0, fn, nil, nil, nil)
}

// CallFuncP1 calls fn(arg0).
func CallFuncP1(fn, arg0 unsafe.Pointer) {
	call(1, fn, arg0, nil, nil)
}

// CallFuncP2 calls fn(arg0, arg1).
func CallFuncP2(fn, arg0, arg1 unsafe.Pointer) {
	call(2, fn, arg0, arg1, nil)
}

// CallFuncP3 calls fn(arg0, arg1, arg2).
func CallFuncP3(fn, arg0, arg1, arg2 unsafe.Pointer) {
	call(3, fn, arg0, arg1, arg2)
}
