package lock

import (
	"runtime"
	"sync/atomic"
	"unsafe"

	"github.com/rustgo/rustgo/internal/foreign"
)

// A Detached is a Visit that can outlast the pause of its call, as it has a copy of the claims.
type Detached struct {
	// locks comes first, so that the visit's Held leads here.
	locks  heldLocks
	claims []heldClaim
	origin uint64
	visit  Visit
	// tenure, unless nil, is a word of Rust's that has the value during for as long as the call lasts.
	tenure *atomic.Uint64
	during uint64
}

// Detach takes what the fields Held and Origin of a Visit would be, and the address of the call's
// tenure or 0. The result is on the heap.
//
//go:noinline
func Detach(held, origin, tenure uint64) *Detached {
	d := &Detached{origin: origin}
	if tenure != 0 {
		d.tenure = (*atomic.Uint64)(foreign.Pointer(uintptr(tenure)))
		d.during = d.tenure.Load()
	}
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

// Begin notes the visit for a goroutine.
func (d *Detached) Begin(goroutine uint64) {
	if len(d.claims) != 0 || d.origin != 0 {
		held := uint64(uintptr(unsafe.Pointer(&d.locks)))
		d.visit = Visit{Goroutine: goroutine, Held: held, Origin: d.origin, detached: true}
		d.visit.Begin()
	}
}

// End undoes Begin, if that has been called. Any goroutine may call it, once.
func (d *Detached) End() {
	if d.visit.detached {
		d.visit.End()
	}
	runtime.KeepAlive(d)
}

// hasLapsed reports whether the visit has outlived its call. Its shard's lock keeps the Detached alive.
func (v Visit) hasLapsed() bool {
	if !v.detached {
		return false
	}
	d := (*Detached)(foreign.Pointer(uintptr(v.Held)))
	return d.tenure != nil && d.tenure.Load() != d.during
}

// runsBeside reports whether this goroutine serves a call in the home that has not paused for it.
// That call may be running, so it cannot let this one in.
func runsBeside(home uint64) bool {
	return anyCaller(func(v Visit) bool {
		held, _ := v.holds(home)
		return held && v.detached
	})
}
