//go:build (linux || darwin || windows) && (amd64 || arm64)

package ccall

import (
	"runtime"
	"sync/atomic"
	"unsafe"

	"github.com/rustgo/rustgo/internal/foreign"
	"github.com/rustgo/rustgo/internal/goruntime"
	"github.com/rustgo/rustgo/internal/preempt"
	"github.com/rustgo/rustgo/internal/stack"
)

const (
	cacheShift = 8
	cacheSize  = 1 << 12

	// Offsets in a goroutine, valid where goruntime.Layout says so.
	offsetGuard = 16
	offsetM     = 48
)

// Table is what a fast path reads. Its layout is part of the contract in
// package stubs. The zero Table sends every call to Call, which fills it.
//
// The cache only guesses at the current P's stack, and the fast path checks the
// guess with a branch. That lets the CPU start on the new stack after one load,
// where following g to m to p to the stack takes four and doubles the cost of a call.
type Table struct {
	// offsets packs four offsets into the runtime, since every load shows in the cost of a call.
	offsets uintptr
	saved   uintptr
	cache   [cacheSize]uintptr
}

// record is the header of a C stack. It borrows the words that hold Rust's results.
type record struct {
	_ [unsafe.Offsetof(stack.Stack{}.Out)]byte
	// owner is the address of the P whose calls may start here, or 0.
	owner       uintptr
	base, limit uintptr
	gaveWay     uintptr
	// fast is the address of owner's preempt.Switch, or 0.
	fast uintptr
	// missed is the last goroutine that came through Call, and repeats how often.
	missed, repeats uintptr
}

// Version 1 saves the goroutine and then Windows' three bounds in a row.
var _ = [1]int{}[unsafe.Offsetof(stack.Stack{}.TEB)-unsafe.Offsetof(stack.Stack{}.G)-8]

func recordOf(s *stack.Stack) *record { return (*record)(unsafe.Pointer(s)) }

// boundsKnown lets InPlace trust the stack guard. It is false until start-up sets it.
//
//lint:ignore U1000 used from assembly
var boundsKnown = goruntime.Layout.Bounds

// Where assembly finds two of the packed offsets, as a uint16 and a uint32.
//
//lint:ignore U1000 used from assembly
const tableP, tableMark = 2, 4

// markOffset returns where in a thread the profiler looks for Go's last frame.
func markOffset() uintptr {
	if runtime.GOOS == "windows" {
		return goruntime.Layout.Libcall
	}
	return goruntime.Layout.Mark
}

// remember points the goroutine's next call at its P's stack in the bank.
func (t *Table) remember(bank *Bank) {
	var fast uintptr
	if s := bank.pin(); s != nil {
		t.point(s)
		fast = recordOf(s).fast
	}
	goruntime.ProcUnpin()
	if fast != 0 {
		(*preempt.Switch)(foreign.Pointer(fast)).Confirm()
	}
}

// point does that for s. The caller is pinned to the P that has s.
func (t *Table) point(s *stack.Stack) {
	g, p := current(goruntime.Layout.P)
	r := recordOf(s)
	if atomic.LoadUintptr(&r.owner) == 0 {
		atomic.StoreUintptr(&r.owner, p)
		r.missed = 0
	}
	if r.missed != g {
		r.missed, r.repeats = g, 0
	}
	// Two running goroutines can share an entry. They would be slower fighting over it than missing.
	if r.repeats++; r.repeats%16 != 1 {
		return
	}
	if atomic.LoadUintptr(&t.saved) == 0 {
		atomic.StoreUintptr(&t.offsets, offsetM|offsetGuard<<8|goruntime.Layout.P<<16|markOffset()<<32)
		atomic.StoreUintptr(&t.saved, unsafe.Offsetof(s.G))
	}
	atomic.StoreUintptr(&t.cache[g>>cacheShift%cacheSize], uintptr(unsafe.Pointer(s)))
}

// current returns the addresses of the goroutine and of its P.
func current(offsetP uintptr) (goroutine, p uintptr)
