package codec

import (
	"unsafe"

	"github.com/rustgo/rustgo/internal/numbers"
	"github.com/rustgo/rustgo/internal/status"
)

// A mark is some memory on the path to the value that is being written. Meeting
// it again further down proves a cycle. It moves down each time that the depth
// doubles, so it comes to lie on any cycle (Brent's method).
type mark struct {
	address, size uintptr
	depth, met    int
}

// Enter steps into a value of a recursive type, and reports whether to write
// it. If so, call Leave afterwards.
func (e *Encoder) Enter() bool {
	if e.depth == status.MaxDepth {
		e.refuse(numbers.ReasonDepth, 0)
	}
	if e.status != 0 {
		return false
	}
	e.depth++
	return true
}

// Leave undoes Enter.
func (e *Encoder) Leave() { e.depth-- }

// Visit refuses a cycle through n values at first, long before status.MaxDepth would.
func Visit[T any](e *Encoder, first *T, n int) {
	e.visit(uintptr(unsafe.Pointer(first)), uintptr(n)*unsafe.Sizeof(*first))
}

// VisitMap is Visit for a map.
func VisitMap[K comparable, V any](e *Encoder, m map[K]V) {
	e.visit(*(*uintptr)(unsafe.Pointer(&m)), uintptr(len(m)))
}

func (e *Encoder) visit(address, size uintptr) {
	switch m := &e.mark; {
	case address == 0 || size == 0:
	case e.depth > m.depth && address == m.address && size == m.size:
		// Once could be chance, if the stack has moved since the mark was set.
		if m.met++; m.met == 2 {
			e.refuse(numbers.ReasonDepth, 0)
		}
	case e.depth <= m.depth || e.depth > 2*m.depth:
		*m = mark{address: address, size: size, depth: e.depth}
	}
}
