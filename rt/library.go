package rt

import (
	"runtime"
	"strconv"
	"sync/atomic"
	"unsafe"

	"github.com/rustgo/rustgo"
	"github.com/rustgo/rustgo/internal/services"
	"github.com/rustgo/rustgo/internal/stack"
)

// maxWords is the most words among an entry's arguments.
const maxWords = 64

// The operations of rustgo_cgo_main.
const (
	libraryStart = iota
	libraryNext
	libraryAnswer
	libraryWait
)

// A Library is a generated package's Rust code, linked through cgo.
//
// Rust runs on the thread's own stack and never calls into Go there, so the
// goroutine's stack stays in place. Its call-outs go to other goroutines.
type Library struct {
	invoke  Invoker
	entries []Entry
	sleep   sleeper
	// idle counts the goroutines that wait for a call-out, or are about to.
	idle atomic.Int32
}

// An Invoker calls entry number index through cgo, or rustgo_cgo_main if that is
// negative. It is given the entry's words, its Go pointers, and room for its results.
type Invoker func(index int, words, pointers, out *byte) (value, status uint64)

// NewLibrary starts a package's Rust code.
func NewLibrary(invoke Invoker, specs []EntrySpec) *Library {
	l := &Library{invoke: invoke, entries: make([]Entry, len(specs))}
	l.sleep = l.wait
	for i, spec := range specs {
		l.entries[i].describe(nil, spec)
	}
	l.operate(libraryStart, 0, 0, 0)
	l.hire()
	return l
}

// Retype returns f as an F, which differs only in taking a uintptr for each
// unsafe.Pointer. Callers' memory then does not escape, and f still keeps it alive.
func Retype[F, G any](f G) F { return *(*F)(unsafe.Pointer(&f)) }

// Call calls entry number index, and returns its results. The entry's Go
// pointers are in pointers, and their places among words are unused.
func (l *Library) Call(index int, words []uint64, pointers []unsafe.Pointer) (out [8]uint64) {
	if raceEnabled || !l.attempt(index, words, pointers, &out).done() {
		l.persist(index, words, pointers, &out)
	}
	return out
}

// An outcome is a status that leaves the call to be refused or tried again.
type outcome struct{ value, status uint64 }

func (o outcome) done() bool { return o.status == statusDone }

// attempt calls the shim once. If it returns an outcome that is not done, the
// shim has changed nothing.
func (l *Library) attempt(index int, words []uint64, pointers []unsafe.Pointer, out *[8]uint64) outcome {
	// A panic's report belongs to the thread.
	runtime.LockOSThread()
	value, status := l.invoke(index, hide(unsafe.SliceData(words)), hide(unsafe.SliceData(pointers)), hide(out))
	runtime.KeepAlive(pointers)
	var report *rustgo.Panic
	if status&0xff == statusPanic {
		report = (*panicReport)(foreign(uintptr(value))).read()
	}
	runtime.UnlockOSThread()

	switch {
	case report != nil:
		panic(report)
	case status&0xff == statusGoPanic:
		takeToken(value).carryOn()
	case status == statusDone && l.entries[index].spec.Results < 2:
		out[0] = value
	}
	return outcome{value, status}
}

// persist calls the shim until the call is done or refused.
func (l *Library) persist(index int, given []uint64, pointers []unsafe.Pointer, out *[8]uint64) {
	var words [maxWords]uint64
	var results [registerWords]uint64
	copy(words[:], given)
	c := call{entry: &l.entries[index], results: &results}
	c.registers, c.rest = (*[registerWords]uint64)(words[:]), unsafe.Pointer(&words[registerWords])
	copy(c.pointers[:], pointers)
	c.raceAccesses()

	spec, waiter := &c.entry.spec, lockWaiter{sleep: l.sleep}
	for !c.done {
		switch o := l.attempt(index, words[:], c.pointers[:], out); o.status & 0xff {
		case statusDone:
			return
		case statusRefused:
			panic(refusal(spec.Arguments, spec.Name, o.status, o.value))
		case statusOverlap:
			c.separate(int(o.status >> 32))
		case statusWait:
			c.refuseIf(waiter.await(o.value, o.status), o.status&waitFallible != 0)
		default:
			stack.Fatal(spec.Name + " returned the unknown status " + strconv.FormatUint(o.status, 16))
		}
	}
	copy(out[:], results[:])
}

// hide keeps what p points to on the goroutine's stack, though cgo is given it.
// It must be there, as it may itself point into that stack.
//
//go:nosplit
//go:norace
//go:nocheckptr
func hide[T any](p *T) *byte { return (*byte)(foreign(uintptr(unsafe.Pointer(p)))) }

func (l *Library) operate(op, a, b, c uint64) uint64 {
	words := [4]uint64{op, a, b, c}
	value, _ := l.invoke(-1, hide(&words), nil, nil)
	return value
}

func (l *Library) wait(address uintptr, value uint32, nanos int64) {
	l.operate(libraryWait, uint64(address), uint64(value), uint64(nanos))
}

func (l *Library) hire() {
	l.idle.Add(1)
	go l.work()
}

// work serves call-outs. One goroutine is always left waiting for the next, since
// a callback may block, or call Rust again.
func (l *Library) work() {
	const mostIdle = 4
	for {
		job := l.operate(libraryNext, 0, 0, 0)
		if l.idle.Add(-1) == 0 {
			l.hire()
		}
		if l.serve(job); l.idle.Load() >= mostIdle {
			return
		}
		l.idle.Add(1)
	}
}

// serve answers one call-out, even if the callback ends this goroutine.
func (l *Library) serve(job uint64) {
	r, returned := (*services.Request)(foreign(uintptr(job))), false
	defer func() {
		if !returned {
			r.Unwind = newToken(unwinding{recover()})
		}
		l.operate(libraryAnswer, job, 0, 0)
	}()
	if r.Service == serviceForget {
		takeToken(r.Args[0])
	} else {
		serveCallback(&r.Args, l.sleep)
	}
	returned = true
}
