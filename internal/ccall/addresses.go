//go:build (linux || darwin || windows) && (amd64 || arm64)

package ccall

import (
	"unsafe"

	"github.com/rustgo/rustgo/internal/goruntime"
)

// Addresses are the uintptr arguments of a call. Go lets a caller pass
// uintptr(unsafe.Pointer(&local)) to assembly, trusting that its stack stays put.
// The slow path cannot promise that, so it moves such addresses along.
type Addresses struct {
	args    unsafe.Pointer
	offsets []uint32
	lo, hi  uintptr
}

// Watch notes the words at offsets from args. The stack must not have moved
// since the caller computed them.
//
//go:nosplit
//go:norace
func (a *Addresses) Watch(args unsafe.Pointer, offsets []uint32) {
	// Through a number, so that the arguments do not escape.
	address := uintptr(args)
	a.args, a.offsets = *(*unsafe.Pointer)(unsafe.Pointer(&address)), offsets
	a.lo, a.hi = goruntime.StackBounds()
}

// follow updates those that pointed into the stack. It is called once, and the
// stack must not move between that and the end of the C call. a may be nil.
//
//go:nosplit
//go:norace
//go:nocheckptr
func (a *Addresses) follow() {
	if a == nil {
		return
	}
	_, hi := goruntime.StackBounds()
	for _, offset := range a.offsets {
		if word := (*uintptr)(unsafe.Add(a.args, offset)); a.lo <= *word && *word < a.hi {
			*word += hi - a.hi
		}
	}
}
