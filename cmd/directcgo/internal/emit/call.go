package emit

import (
	"go/types"

	"github.com/rustgo/rustgo/cmd/directcgo/internal/abi"
	"github.com/rustgo/rustgo/cmd/directcgo/internal/decl"
)

// unrollLimit is the number of bytes up to which a copy needs no loop.
const unrollLimit = 64

// call lays out both sides of one declaration.
type call struct {
	*decl.Func
	plan abi.Plan

	// Offsets among Go's arguments, of which the function pointer is the first.
	goArgs           []int
	goResult, goSize int

	// Offsets in C's frame of the values that travel by address, and its size.
	copies            []int
	resultCopy, frame int
}

func newCall(f *decl.Func, convention abi.Convention) *call {
	c := &call{Func: f, plan: convention(f.C), goSize: 8}
	c.frame = abi.RoundUp(c.plan.Stack, 16)
	reserve := func(v abi.Value, t *abi.Type) int {
		at := c.frame
		if v.Indirect {
			c.frame += abi.RoundUp(t.Size, 16)
		}
		return at
	}
	for i, t := range f.C.Params {
		at := abi.RoundUp(c.goSize, t.Align)
		c.goArgs, c.goSize = append(c.goArgs, at), at+t.Size
		c.copies = append(c.copies, reserve(c.plan.Args[i], t))
	}
	if t := f.C.Result; t != nil {
		c.goResult = abi.RoundUp(c.goSize, 8)
		c.goSize = c.goResult + t.Size
		// Not Go's own slot: during a blocking call the collector could see half a pointer there.
		c.resultCopy = reserve(c.plan.Result, t)
	}
	return c
}

func (c *call) bodyName() string { return "body_" + c.Name + "<>" }

func (c *call) wayName() string { return "way_" + c.Name + "<>" }

// pointers returns the offsets of the Go pointers among the arguments, and among the results.
// The function pointer is none.
func (c *call) pointers() (arguments, results []int) {
	in := func(t *abi.Type, base int) (offsets []int) {
		if t == nil || !t.HasPointers() {
			return nil
		}
		for _, field := range t.Scalars() {
			if field.Type.Kind == abi.Pointer {
				offsets = append(offsets, base+field.Offset)
			}
		}
		return offsets
	}
	for i, t := range c.C.Params {
		arguments = append(arguments, in(t, c.goArgs[i])...)
	}
	return arguments, in(c.C.Result, c.goResult)
}

// runner names the Go function to which the twin hands the body.
func (c *call) runner() string {
	if len(c.addresses()) > 0 {
		return "directcgoFollow_" + c.Name
	}
	if c.Blocking {
		return "directcgoBlock"
	}
	return "directcgoCall"
}

// addresses returns the offsets of the uintptr arguments, which may point into the caller's stack.
func (c *call) addresses() (offsets []uint32) {
	for i, at := range c.goArgs {
		if basic, ok := c.Go.Params().At(i + 1).Type().Underlying().(*types.Basic); ok && basic.Kind() == types.Uintptr {
			offsets = append(offsets, uint32(at))
		}
	}
	return offsets
}

// returnsPointers reports whether the twin must show its result to the collector.
func (c *call) returnsPointers() bool { return c.C.Result != nil && c.C.Result.HasPointers() }

// retOffset finds the variable that go vet calls ret, and wants the stub to mention.
func (c *call) retOffset() (offset int, ok bool) {
	for i, at := range append([]int{0}, c.goArgs...) {
		if c.Go.Params().At(i).Name() == "ret" {
			return at, true
		}
	}
	if c.C.Result == nil {
		return 0, false
	}
	name := c.Go.Results().At(0).Name()
	return c.goResult, name == "" || name == "ret"
}

// mover moves values between Go's arguments and C's registers and frame.
// Only the argument registers that it is asked to fill lose their contents.
type mover interface {
	// scalar passes the number or pointer at from, as a double if promoted.
	scalar(to abi.Part, from int, t *abi.Type, promoted bool)
	// load fills a register with part of a struct. It may read up to eight bytes.
	load(to abi.Part, from int)
	// address passes the address of a place in C's frame.
	address(to abi.Part, frame int)
	copyIn(frame, from, size int)
	copyOut(to, frame, size int)
	// store writes exactly the bytes of a result register that the part covers.
	store(to int, from abi.Part)
	// invoke calls the function pointer, which the machine has loaded.
	invoke(c *call)
}

// loadRegisters fills the argument registers that need nothing in C's frame. Go's
// arguments start base bytes from their register.
func (c *call) loadRegisters(m mover, base int) {
	for i, v := range c.plan.Args {
		t, from := c.C.Params[i], base+c.goArgs[i]
		for _, part := range v.Parts {
			switch {
			case v.Indirect || part.Area == abi.Stack:
			case t.IsScalar():
				m.scalar(part, from, t, c.C.Promoted(i))
			default:
				m.load(part, from+part.Offset)
			}
		}
	}
}

// finish passes the other arguments, calls C and stores its result. The stack
// pointer is at C's frame.
func (c *call) finish(m mover, base int) {
	for i, v := range c.plan.Args {
		t, from := c.C.Params[i], base+c.goArgs[i]
		for _, part := range v.Parts {
			switch {
			case v.Indirect:
				m.copyIn(c.copies[i], from, t.Size)
				m.address(part, c.copies[i])
			case part.Area != abi.Stack:
			case t.IsScalar():
				m.scalar(part, from, t, c.C.Promoted(i))
			default:
				m.copyIn(part.At, from+part.Offset, part.Size)
			}
		}
	}
	result := c.plan.Result
	if result.Indirect {
		m.address(result.Parts[0], c.resultCopy)
		m.invoke(c)
		m.copyOut(base+c.goResult, c.resultCopy, c.C.Result.Size)
		return
	}
	m.invoke(c)
	for _, part := range result.Parts {
		m.store(base+c.goResult+part.Offset, part)
	}
}

// pieces covers the bytes from offset to size with moves of 8, 4, 2 and 1 bytes.
func pieces(offset, size int, move func(offset, width int)) {
	for width := 8; width > 0; width /= 2 {
		for ; size-offset >= width; offset += width {
			move(offset, width)
		}
	}
}

// loadWidth returns the narrowest load that covers size bytes.
func loadWidth(size int) int {
	width := 1
	for width < size {
		width *= 2
	}
	return width
}
