// Package asmcall calls C functions of up to three pointer-sized arguments for
// about the price of a Go call.
//
// The CallFuncG0P functions run C on an 8 MiB stack with a guard page. The
// CallFuncP functions run it on the goroutine's stack, of which it may use 2 KiB:
// nothing detects a function that uses more.
//
// The scheduler and the collector wait for the call, so keep it short, and C must
// not call Go. Package cgocall has the same functions without those limits.
// Arguments do not escape: C must not keep them, or store a Go pointer. A nil fn panics.
//
// On amd64 and arm64 under Linux, macOS and Windows the package is assembly and
// needs no cgo. Elsewhere it calls package cgocall.
package asmcall
