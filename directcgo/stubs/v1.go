//go:build (linux || darwin || windows) && (amd64 || arm64)

package stubs

import (
	"unsafe"

	"github.com/rustgo/rustgo/internal/ccall"
)

// V1 is the state of one generated package. It starts as zeros and must not be copied.
type V1 struct{ table ccall.Table }

// Call runs body(args) on a large stack. It panics if the first word of args is nil.
func (v *V1) Call(body, args unsafe.Pointer) {
	ccall.CheckFunction(*(*uintptr)(args))
	v.table.Call(body, args, nil, nil)
}

// Block is Call, and lets the scheduler and the collector go on meanwhile.
func (v *V1) Block(body, args unsafe.Pointer) {
	ccall.CheckFunction(*(*uintptr)(args))
	ccall.Block(body, args)
}
