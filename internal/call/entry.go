package call

import (
	"math"
	"sync"
	"unsafe"

	"github.com/rustgo/rustgo/internal/goruntime"
	"github.com/rustgo/rustgo/internal/preempt"
	"github.com/rustgo/rustgo/internal/stack"
	"github.com/rustgo/rustgo/internal/symbols"
)

// maxPointers is the most Go pointers among an entry's arguments.
const maxPointers = preempt.MaxPointers

// A Kind says what the words of a parameter hold.
type Kind uint8

// The kinds of parameters.
const (
	Bits    Kind = iota // a word that is no Go pointer
	Count               // the same, in packages of contracts 1 and 2
	Pointer             // a Go pointer to Size bytes
	Slice               // a Go pointer, and a number of elements of Size bytes
)

// A Param is one or two words of an entry's arguments.
type Param struct {
	Kind     Kind
	Size     uint64
	Writable bool
}

// EntrySpec describes a Rust function that Go can call.
type EntrySpec struct {
	// Name and Arguments are the export's Go names, for errors.
	Name      string
	Arguments []string
	Params    []Param
	// Results is the number of words that it returns.
	Results int
	// Blocking makes every call hand its processor back to the scheduler.
	Blocking bool
}

// An Entry is what the func values of Bind point to. Go calls its first word,
// with its address in a register. Stubs read the fields up to seat by
// offset: never move them.
type Entry struct {
	// code is slow, or the entry's stub once that is known to suit.
	code uintptr
	// slow, finish and late are the routines through which a stub leaves.
	slow, finish, late uintptr
	// room is how much of the goroutine's stack a stub asks for.
	room  uintptr
	slots *[stack.Slots]*stack.Stack
	// These are offsets in the runtime's m.
	pOffset, markOffset, libcallOffset uintptr
	// An older stub takes only calls whose arguments are within these, so they are all ones.
	sizeLimit, countLimit uint64
	// rejoin is the routine through which an inline stub leaves once it has given way.
	rejoin uintptr
	// seat is the routine that finds the stack for an amd64 stub whose guess was wrong.
	seat uintptr

	way preempt.Stub
	// fast is code as a switch, if the entry loops and has a stub.
	fast *preempt.Switch
	// handedOver counts the calls that another goroutine is finishing.
	handedOver int32

	image *Image
	spec  EntrySpec
	index int
	// words is the number of argument words, and buffers says which are pointers.
	words   int
	buffers []buffer

	prepared sync.Once
	shim     uintptr
	// stub is 0 if there is none, or if this process must not use it.
	stub uintptr
	// direct means that it never calls out, and loops that it may be long and has no attribute.
	direct, loops bool
	// pointerWords has a bit for each word that is a pointer, for the blocking stub.
	pointerWords uint32
}

// A buffer is a parameter that points to Go memory.
type buffer struct {
	Param
	// param is its index among the parameters, and word that of its pointer among the words.
	param, word int
}

// Bind returns the func, of type F, that calls the image's entry number index.
func Bind[F any](im *Image, index int, spec EntrySpec) F {
	e := newEntry(im, index, spec)
	// A func value is a pointer to a word that holds the address of its code.
	return *(*F)(unsafe.Pointer(&e))
}

func newEntry(im *Image, index int, spec EntrySpec) *Entry {
	e := &Entry{code: routines.slow, slow: routines.slow, finish: routines.finish, late: routines.late, index: index}
	// On arm64 a stub may read these before it reads code, so they are set for good here.
	layout := &goruntime.Layout
	e.room, e.slots, e.pOffset = adoptionRoom, &im.pool.Slots, layout.P
	e.markOffset, e.libcallOffset, e.rejoin = layout.Mark, layout.Libcall, routines.rejoin
	e.sizeLimit, e.countLimit, e.seat = math.MaxUint64, math.MaxUint64, routines.seat
	e.describe(im, spec)
	e.way.Arguments = uint32(len(e.buffers))
	for i, b := range e.buffers {
		e.way.Offsets[i] = uint32(8 * e.home(b.word))
	}
	return e
}

func (e *Entry) describe(im *Image, spec EntrySpec) {
	e.image, e.spec = im, spec
	for i, param := range spec.Params {
		if param.Kind == Pointer || param.Kind == Slice {
			e.buffers = append(e.buffers, buffer{param, i, e.words})
		}
		if e.words++; param.Kind == Slice {
			e.words++
		}
	}
}

// home returns the index in the caller's frame of a word that a stub has saved. Those that Go
// passed on the stack come first.
func (e *Entry) home(word int) int {
	if word >= registerWords {
		return word - registerWords
	}
	return max(e.words-registerWords, 0) + word
}

// prepare fills in what the first call and the stub need.
func (e *Entry) prepare() {
	im := e.image
	if im.table == nil {
		return
	}
	row := im.table.row(e.index).current()
	e.shim, e.direct, e.loops = row.shim, row.flags&flagDirect != 0, row.flags&flagLoops != 0
	if e.direct {
		// A direct stub has this number in its code.
		e.room = row.room
	}
	var end uintptr
	// Only the slow path tells the race detector what Rust reads and writes.
	switch {
	case markOffset == 0 || goruntime.Race:
	case e.spec.Blocking:
		e.useBlockingStub()
	case row.stub != 0:
		e.stub, end = row.stub, symbols.End(row.stub)
		// A stub may hold a copy of Rust code.
		stack.RegisterStub(e.stub, end, "export "+e.spec.Name)
		if e.loops {
			e.fast = preempt.NewSwitch(&e.code, e.slow)
		}
	}
	// This also starts the interrupts for a call that is long only when it panics.
	if kind := row.kind(); kind != preempt.Never && preempt.Ready() {
		e.way.Allow(kind, row.stub, end)
	}
	if e.spec.Blocking || !e.mustBlock() {
		e.arm()
	}
}
