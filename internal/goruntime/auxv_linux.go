package goruntime

import _ "unsafe" // for go:linkname

// Auxv returns the kernel's auxiliary vector, as pairs of tag and value. It may
// be empty. The runtime keeps this linkable for golang.org/x/sys.
//
//go:linkname Auxv runtime.getAuxv
func Auxv() []uintptr
