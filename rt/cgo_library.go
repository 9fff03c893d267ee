package rt

import (
	"runtime"
	"strconv"
	"sync/atomic"
	"unsafe"

	"github.com/rustgo/rustgo"
	"github.com/rustgo/rustgo/internal/goruntime"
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
// Rust never calls into Go on the caller's thread, so the goroutine's stack stays
// in place. Its call-outs go to other goroutines.
type Library struct {
	invoke  CallerInvoker
	entries []Entry
	sleep   sleeper
	// idle counts the goroutines that wait for a call-out, or are about to.
	idle atomic.Int32
	// namesCallers reports that each call-out says which goroutine waits for it.
	namesCallers bool
}

// An Invoker calls entry number index through cgo, or rustgo_cgo_main if that is
// negative. It is given the entry's words, its Go pointers, and room for its results.
type Invoker func(index int, words, pointers, out *byte) (value, status uint64)

// A CallerInvoker is an Invoker that is also told which goroutine calls, or 0.
type CallerInvoker func(index int, caller uint64, words, pointers, out *byte) (value, status uint64)

// NewLibrary starts the Rust code of a package that makes its own cgo calls rather than
// use package cgolib. Only packages from older generators do.
func NewLibrary(invoke Invoker, specs []EntrySpec) *Library {
	return StartLibrary(func(index int, _ uint64, words, pointers, out *byte) (value, status uint64) {
		return invoke(index, words, pointers, out)
	}, 0, specs)
}

// StartLibrary starts a package's Rust code, for package cgolib. currentCaller is
// a C function that returns what invoke was told for the call on its thread.
func StartLibrary(invoke CallerInvoker, currentCaller uintptr, specs []EntrySpec) *Library {
	l := &Library{invoke: invoke, entries: make([]Entry, len(specs)), namesCallers: currentCaller != 0}
	l.sleep = l.wait
	for i, spec := range specs {
		l.entries[i].describe(nil, spec)
	}
	l.operate(libraryStart, uint64(currentCaller), 0, 0)
	l.hire()
	return l
}

// Retype returns f as an F, which differs only in taking a uintptr for each
// unsafe.Pointer. Callers' memory then does not escape, and f still keeps it alive.
func Retype[F, G any](f G) F { return *(*F)(unsafe.Pointer(&f)) }

// Call calls entry number index, and returns its results. The entry's Go
// pointers are in pointers, and their places among words are unused.
func (l *Library) Call(index int, words []uint64, pointers []unsafe.Pointer) (out [8]uint64) {
	if goruntime.Race || !l.attempt(index, words, pointers, &out).done() {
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
	value, status := l.invoke(index, goruntime.Goroutine(), hide(unsafe.SliceData(words)), hide(unsafe.SliceData(pointers)), hide(out))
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
	value, _ := l.invoke(-1, 0, hide(&words), nil, nil)
	return value
}

func (l *Library) wait(address uintptr, value uint32, nanos int64) {
	l.operate(libraryWait, uint64(address), uint64(value), uint64(nanos))
}
