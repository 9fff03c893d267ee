package lock

import (
	"runtime"
	"unsafe"

	"github.com/rustgo/rustgo/internal/foreign"
	"github.com/rustgo/rustgo/internal/goruntime"
)

// A Detached is a Visit that can outlast the pause of its call, as it has a copy of the claims.
type Detached struct {
	locks  heldLocks
	claims []heldClaim
	origin uint64
}

// Detach takes what the fields Held and Origin of a Visit would be. The result is on the heap.
//
//go:noinline
func Detach(held, origin uint64) *Detached {
	d := &Detached{origin: origin}
	if held == 0 {
		return d
	}
	d.locks = *(*heldLocks)(foreign.Pointer(uintptr(held)))
	for i := range d.locks.count {
		d.claims = append(d.claims, *(*heldClaim)(foreign.Pointer(uintptr(d.locks.first + i*d.locks.stride))))
	}
	d.locks.first = uint64(uintptr(unsafe.Pointer(unsafe.SliceData(d.claims))))
	d.locks.stride = uint64(unsafe.Sizeof(heldClaim{}))
	return d
}

// Begin notes the visit for this goroutine, until any goroutine calls end. That is nil if there is nothing to note.
func (d *Detached) Begin() (end func()) {
	if len(d.claims) == 0 && d.origin == 0 {
		return nil
	}
	v := Visit{Goroutine: goruntime.Goroutine(), Held: uint64(uintptr(unsafe.Pointer(&d.locks))), Origin: d.origin}
	v.Begin()
	return func() {
		v.End()
		runtime.KeepAlive(d)
	}
}
