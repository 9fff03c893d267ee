package call

import (
	"unsafe"

	"github.com/rustgo/rustgo/internal/foreign"
	"github.com/rustgo/rustgo/internal/goruntime"
	"github.com/rustgo/rustgo/internal/object"
	"github.com/rustgo/rustgo/internal/stack"
)

// notCopiedBack marks, in its address, a copy that Rust cannot have changed.
const notCopiedBack = 1

// size returns the number of bytes in the call's buffer number i.
//
//go:nosplit
//go:norace
func (c *call) size(i int) uintptr {
	b := &c.entry.buffers[i]
	switch {
	case c.pointers[i] == nil:
		return 0
	case b.Kind == Slice:
		return uintptr(b.Size * *c.word(b.word + 1))
	}
	return uintptr(b.Size)
}

// sizeOnStack is size if the buffer may lie in the goroutine's stack, and else 0.
//
//go:nosplit
//go:norace
func (c *call) sizeOnStack(i int, lo, hi uintptr) uintptr {
	if address := uintptr(c.pointers[i]); address < lo || address >= hi {
		return 0
	}
	// An object has no size, but the shim reads its one word, perhaps after a call-out.
	if b := &c.entry.buffers[i]; b.Kind == Pointer && b.Size == 0 && !b.Writable {
		return unsafe.Sizeof(object.Handle[byte]{})
	}
	return c.size(i)
}

// bytesOnStack returns the room that copies of the buffers on the goroutine's stack take.
//
//go:nosplit
//go:norace
func (c *call) bytesOnStack() (total uintptr) {
	lo, hi := goruntime.StackBounds()
	for i := range c.entry.buffers {
		total += (c.sizeOnStack(i, lo, hi) + 15) &^ 15
	}
	return total
}

// copyAside copies the buffers that lie in the goroutine's stack, so that the
// stack is free to move when Rust calls out. The copies' addresses go to s.Words.
// It returns the address below which the Rust stack is free.
func (c *call) copyAside(s *stack.Stack) (top uintptr) {
	top = uintptr(unsafe.Pointer(s))
	total := c.bytesOnStack()
	switch {
	case total == 0:
	case total <= (top-s.Limit)/8:
		top -= total
		c.copyTo(s, top)
	default:
		// The collector leaves this in place, and it is aligned as it is this large.
		c.spare = unsafe.Pointer(unsafe.SliceData(make([]uint64, total/8)))
		keepOnHeap(c.spare)
		c.copyTo(s, uintptr(c.spare))
	}
	return top
}

//go:nosplit
//go:norace
func (c *call) copyTo(s *stack.Stack, to uintptr) {
	lo, hi := goruntime.StackBounds()
	for i := range c.entry.buffers {
		size := c.sizeOnStack(i, lo, hi)
		if s.Words[i] = 0; size == 0 {
			continue
		}
		goruntime.Move(foreign.Pointer(to), c.pointers[i], size)
		s.Words[i] = uint64(to)
		if !c.entry.buffers[i].Writable {
			s.Words[i] |= notCopiedBack
		} else if twin := c.writableOverlapping(i); twin >= 0 {
			// The shim must see the overlap, to refuse it.
			s.Words[i] = s.Words[twin] | notCopiedBack
		}
		to += (size + 15) &^ 15
	}
	c.copied = true
}

// writableOverlapping returns an earlier writable buffer that overlaps number i, or -1.
//
//go:nosplit
//go:norace
func (c *call) writableOverlapping(i int) int {
	start := uintptr(c.pointers[i])
	for j := range i {
		other, size := uintptr(c.pointers[j]), c.size(j)
		if c.entry.buffers[j].Writable && size > 0 && other < start+c.size(i) && start < other+size {
			return j
		}
	}
	return -1
}

// copyBack undoes copyAside.
//
//go:nosplit
//go:norace
func (c *call) copyBack(s *stack.Stack) {
	for i := range c.entry.buffers {
		if from := uintptr(s.Words[i]); from != 0 && from&notCopiedBack == 0 {
			goruntime.Move(c.pointers[i], foreign.Pointer(from), c.size(i))
		}
	}
}

// separate replaces an input, which overlaps an output or is misaligned, with a copy.
func (c *call) separate(param int) {
	for i, b := range c.entry.buffers {
		if b.param == param {
			size := c.size(i)
			clone := unsafe.Pointer(unsafe.SliceData(make([]uint64, (size+7)/8)))
			keepOnHeap(clone)
			copy(foreign.Bytes(clone, size), foreign.Bytes(c.pointers[i], size))
			c.pointers[i] = clone
		}
	}
}

var heapSink struct {
	never   bool
	pointer unsafe.Pointer
}

// keepOnHeap makes what p points to escape, whatever the compiler learns to prove.
func keepOnHeap(p unsafe.Pointer) {
	if heapSink.never {
		heapSink.pointer = p
	}
}
