package call

import (
	"sync"
	"unsafe"

	"github.com/rustgo/rustgo/internal/goruntime"
	"github.com/rustgo/rustgo/internal/stack"
	"github.com/rustgo/rustgo/internal/symbols"
)

// maxPointers is the most Go pointers among an entry's arguments.
const maxPointers = 24

// A Kind says what the words of a parameter hold.
type Kind uint8

// The kinds of parameters.
const (
	Bits    Kind = iota // a word that is no Go pointer
	Count               // an integer whose size may predict how long the call takes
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
// with its address in a register. Stubs read the fields up to countLimit by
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
	// The stub takes calls whose lengths add up to at most sizeLimit, and whose
	// integers, OR-ed, are at most countLimit.
	sizeLimit, countLimit uint64

	// preemptStopOffset is an offset in the runtime's g.
	preemptStopOffset uintptr
	// stalled is set for good once a call has kept the runtime waiting.
	stalled uint32
	// longCalls counts timed calls, while it is small, that were not short.
	longCalls uint32
	// handedOver counts the calls that another goroutine is finishing.
	handedOver int32

	image *Image
	spec  EntrySpec
	index int
	// words is the number of argument words, and buffers and counts say which is what.
	words   int
	buffers []buffer
	counts  []int

	prepared sync.Once
	shim     uintptr
	// stub is 0 if there is none, or if this process must not use it.
	stub             uintptr
	direct, adaptive bool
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
	e.markOffset, e.libcallOffset, e.preemptStopOffset = layout.Mark, layout.Libcall, layout.PreemptStop
	e.describe(im, spec)
	return e
}

func (e *Entry) describe(im *Image, spec EntrySpec) {
	e.image, e.spec = im, spec
	for i, param := range spec.Params {
		switch param.Kind {
		case Count:
			e.counts = append(e.counts, e.words)
		case Pointer, Slice:
			e.buffers = append(e.buffers, buffer{param, i, e.words})
		}
		if e.words++; param.Kind == Slice {
			e.words++
		}
	}
}

// prepare starts the image, and fills in what the first call and the stub need.
func (e *Entry) prepare() {
	im := e.image
	if im.started.Do(im.start); im.table == nil {
		return
	}
	row := im.table.row(e.index)
	e.shim, e.direct, e.adaptive = row.shim, row.flags&flagDirect != 0, row.flags&flagAdaptive != 0
	if e.direct {
		// A direct stub has this number in its code.
		e.room = row.room
	}
	// Only the slow path tells the race detector what Rust reads and writes.
	switch {
	case markOffset == 0 || goruntime.Race:
	case e.spec.Blocking:
		e.useBlockingStub()
	default:
		e.stub = row.stub
		// A stub may hold a copy of Rust code.
		stack.RegisterCode(e.stub, symbols.End(e.stub), func(uintptr) string { return "export " + e.spec.Name })
	}
	if !e.adaptive {
		e.arm()
	}
}
