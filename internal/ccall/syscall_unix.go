//go:build (linux || darwin) && (amd64 || arm64)

package ccall

import "unsafe"

func runAsSyscall(fn, a, b, c unsafe.Pointer, addresses *Addresses) { panic("only Windows needs this") }
