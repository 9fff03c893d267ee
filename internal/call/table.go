package call

import (
	"unsafe"

	"github.com/rustgo/rustgo/internal/foreign"
	"github.com/rustgo/rustgo/internal/preempt"
)

// A Table is defined by an image's assembly, and says where its parts are.
type Table struct{ address *table }

// table is followed by its rows, and then by its fixups.
type table struct {
	_ uint64 // "rustgo" and the contract's version
	// text holds code and constants.
	text uintptr
	_, _ uintptr // data and zeros
	// aligned holds the statics that need more alignment than Go's linker gives.
	aligned  unsafe.Pointer
	textSize uintptr
	osMain   uintptr
	// markOffset is where stubs look for that offset.
	markOffset *uintptr
	// alignment bytes of room follow the alignedSize bytes of statics.
	alignedSize, alignment uintptr
	rows, fixups           uintptr
}

// A row describes one entry.
type row struct {
	shim uintptr
	// stub is the fast path, or 0.
	stub uintptr
	// room is how much of the goroutine's stack a direct stub asks for.
	room  uintptr
	flags uintptr
}

const (
	// flagDirect marks an entry that never calls out.
	flagDirect = 1 << iota
	// flagAdaptive is flagLoops in contracts 1 and 2, whose stubs were meant to be timed.
	flagAdaptive
	// flagLoops marks an entry that may be long, and has no attribute.
	flagLoops

	// kindShift is where the flags hold a preempt.Kind.
	kindShift = 8
)

func (r row) kind() preempt.Kind { return preempt.Kind(uint8(r.flags >> kindShift)) }

// current returns the row as today's generator would have written it. An adaptive stub leaves by
// "late" if the thread was signalled, which lets it give way on a Rust stack. A direct one has its
// frames where the runtime's must go, or keeps its pointers in registers, so it is not used.
func (r row) current() row {
	if r.flags&flagAdaptive != 0 {
		r.flags |= flagLoops | uintptr(preempt.Anywhere)<<kindShift
		if r.flags&flagDirect != 0 {
			r.stub = 0
		}
	}
	return r
}

func (t *table) row(index int) *row {
	return (*row)(unsafe.Add(unsafe.Pointer(t), unsafe.Sizeof(*t)+uintptr(index)*unsafe.Sizeof(row{})))
}

// alignStatics shifts the aligned statics into place. Code reaches them only
// through pointers, and the fixups are the addresses of all of those.
//
//go:nocheckptr
func (t *table) alignStatics() {
	shift := -uintptr(t.aligned) & (t.alignment - 1)
	for _, pointer := range unsafe.Slice((**uintptr)(unsafe.Pointer(t.row(int(t.rows)))), t.fixups) {
		*pointer += shift
	}
	copy(foreign.Bytes(unsafe.Add(t.aligned, shift), t.alignedSize), foreign.Bytes(t.aligned, t.alignedSize))
}
