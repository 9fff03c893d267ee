package codec

import (
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/rustgo/rustgo/internal/stack"
)

// A target is a Go value that Rust refers to by a handle: a callback, an error,
// or a reply that Rust has yet to read.
type target struct {
	// handle is the target's index in the table, below a serial number that is never 0.
	handle uint64

	serve func(*Frame)
	// predicate, if set, is the func value that serve calls: see Shortcut.
	predicate unsafe.Pointer
	// stop, if set, ends a sequence that Rust has finished with.
	stop func()
	// function and name are the export and the argument that serve came from.
	function, name string
	// scope is the call that lent it, or nil if Rust may keep it.
	scope *scope

	err   error
	reply *Encoder
}

// handles is read without a lock. Growing it copies the table under the lock.
var handles struct {
	table atomic.Pointer[[]atomic.Pointer[target]]
	sync.Mutex
	free   []uint32
	serial uint32
}

func newHandle(t *target) uint64 {
	handles.Lock()
	defer handles.Unlock()
	if len(handles.free) == 0 {
		growHandles()
	}
	last := len(handles.free) - 1
	index := handles.free[last]
	handles.free = handles.free[:last]
	handles.serial = max(handles.serial+1, 1)
	t.handle = uint64(handles.serial)<<32 | uint64(index)
	(*handles.table.Load())[index].Store(t)
	return t.handle
}

func growHandles() {
	var old []atomic.Pointer[target]
	if table := handles.table.Load(); table != nil {
		old = *table
	}
	table := make([]atomic.Pointer[target], max(2*len(old), 64))
	for i := range table {
		if i < len(old) {
			table[i].Store(old[i].Load())
		} else {
			handles.free = append(handles.free, uint32(i))
		}
	}
	handles.table.Store(&table)
}

// find returns the handle's target, or nil if it has been dropped.
func find(handle uint64) *target {
	if t := (*handles.table.Load())[uint32(handle)].Load(); t != nil && t.handle == handle {
		return t
	}
	return nil
}

func lookUp(handle uint64) *target {
	t := find(handle)
	if t == nil {
		stack.Fatal("Rust used a Go callback after the call that lent it had returned")
	}
	return t
}

func dropHandle(handle uint64) *target {
	t := lookUp(handle)
	handles.Lock()
	defer handles.Unlock()
	(*handles.table.Load())[uint32(handle)].Store(nil)
	handles.free = append(handles.free, uint32(handle))
	return t
}

// Give returns the handle of a func that is no argument, and that Rust owns. stop runs when Rust drops it.
func Give(stop func(), serve func(*Frame)) uint64 {
	return newHandle(&target{serve: serve, stop: stop})
}
