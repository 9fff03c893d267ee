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
	v.table.Call(body, args, nil, nil, nil)
}

// Block is Call, and lets the scheduler and the collector go on meanwhile.
func (v *V1) Block(body, args unsafe.Pointer) {
	ccall.CheckFunction(*(*uintptr)(args))
	ccall.Block(body, args, nil)
}

// Follow is Call, or Block if blocking, for arguments that have a uintptr at each
// of offsets. Those that point into the goroutine's stack stay right if it moves,
// provided that nothing between the Go caller and here has checked the stack.
//
//go:nosplit
//go:norace
func (v *V1) Follow(body, args unsafe.Pointer, blocking bool, offsets []uint32) {
	var addresses ccall.Addresses
	addresses.Watch(args, offsets)
	ccall.CheckFunction(*(*uintptr)(args))
	if blocking {
		ccall.Block(body, args, &addresses)
	} else {
		v.table.Call(body, args, nil, nil, &addresses)
	}
}
