// Package library calls Rust code that is linked through cgo. See "The cgo backend" in
// docs/contract.md. It needs no cgo itself.
package library

import (
	"runtime"
	"strconv"
	"sync/atomic"
	"unsafe"

	"github.com/rustgo/rustgo"
	"github.com/rustgo/rustgo/internal/call"
	"github.com/rustgo/rustgo/internal/foreign"
	"github.com/rustgo/rustgo/internal/goruntime"
	"github.com/rustgo/rustgo/internal/lock"
	"github.com/rustgo/rustgo/internal/numbers"
	"github.com/rustgo/rustgo/internal/stack"
	"github.com/rustgo/rustgo/internal/status"
	"github.com/rustgo/rustgo/internal/unwind"
	"github.com/rustgo/rustgo/internal/wait"
)

// A Library is a generated package's Rust code, linked through cgo.
//
// Rust never calls into Go on the caller's thread, so the goroutine's stack stays
// in place. Its call-outs go to other goroutines.
type Library struct {
	invoke  Invoker
	entries []*call.Entry
	sleep   wait.Sleeper
	// idle counts the goroutines that wait for a call-out, or are about to.
	idle atomic.Int32
	// namesCallers reports that each call-out says which goroutine waits for it.
	namesCallers bool
	// queuesWakes reports that Rust sends the wakes of objects' locks to the goroutines that serve it.
	queuesWakes bool
	panics      watches
}

// An Invoker calls entry number index through cgo, or rustgo_cgo_main if that is negative. It is
// told which goroutine calls, or 0, and given the entry's words, its Go pointers, and room for its results.
type Invoker func(index int, caller uint64, words, pointers, out *byte) (value, status uint64)

// Start starts a package's Rust code. currentCaller is
// a C function that returns what invoke was told for the call on its thread.
func Start(invoke Invoker, currentCaller uintptr, stackSize uint64, specs []call.EntrySpec) *Library {
	l := &Library{invoke: invoke, entries: make([]*call.Entry, len(specs)), namesCallers: currentCaller != 0}
	l.sleep = l.wait
	for i, spec := range specs {
		l.entries[i] = call.Describe(spec)
	}
	l.queuesWakes = l.operate(numbers.LibraryStart, uint64(currentCaller), stackSize, 0) != 0
	l.hire()
	return l
}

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

func (o outcome) done() bool { return o.status == status.Done }

// attempt calls the shim once. If it returns an outcome that is not done, the
// shim has changed nothing.
func (l *Library) attempt(index int, words []uint64, pointers []unsafe.Pointer, out *[8]uint64) outcome {
	// A panic's report belongs to the thread.
	runtime.LockOSThread()
	value, word := l.invoke(index, goruntime.Goroutine(), hide(unsafe.SliceData(words)), hide(unsafe.SliceData(pointers)), hide(out))
	runtime.KeepAlive(pointers)
	var report *rustgo.Panic
	if word&0xff == status.Panic {
		report = status.ReadPanic(value)
	}
	runtime.UnlockOSThread()
	if l.panics.count.Load() != 0 {
		l.panics.end(report, value, word)
	}

	switch {
	case report != nil:
		panic(report)
	case word&0xff == status.GoPanic:
		unwind.CarryOn(value)
	case word == status.Done && l.entries[index].Spec().Results < 2:
		out[0] = value
	}
	return outcome{value, word}
}

// persist calls the shim until the call is done or refused.
func (l *Library) persist(index int, given []uint64, pointers []unsafe.Pointer, out *[8]uint64) {
	var words [call.MaxWords]uint64
	copy(words[:], given)
	arguments := l.entries[index].Arguments(&words, pointers)
	arguments.NoteAccesses()

	spec, waiter := l.entries[index].Spec(), lock.Waiter{Sleep: l.sleep}
	for {
		switch o := l.attempt(index, words[:], arguments.Pointers(), out); o.status & 0xff {
		case status.Done:
			return
		case status.Refused:
			panic(status.Refusal(spec.Arguments, spec.Name, o.status, o.value))
		case status.Overlap:
			arguments.Separate(int(o.status >> 32))
		case status.Wait:
			refused := waiter.Await(o.value, o.status)
			if refused == 0 {
				continue
			}
			if o.status&status.WaitFallible == 0 {
				panic(status.Refusal(spec.Arguments, spec.Name, refused, 0))
			}
			*out = [8]uint64{}
			out[spec.Results-1] = refused
			return
		default:
			stack.Fatal(spec.Name + " returned the unknown status " + strconv.FormatUint(o.status, 16))
		}
	}
}

// hide keeps what p points to on the goroutine's stack, though cgo is given it.
// It must be there, as it may itself point into that stack.
//
//go:nosplit
//go:norace
//go:nocheckptr
func hide[T any](p *T) *byte { return (*byte)(foreign.Pointer(uintptr(unsafe.Pointer(p)))) }

func (l *Library) operate(op, a, b, c uint64) uint64 {
	words := [4]uint64{op, a, b, c}
	value, _ := l.invoke(-1, 0, hide(&words), nil, nil)
	return value
}

// wait is the Library's Sleeper. Where it cannot park, it waits in Rust, which holds a thread.
func (l *Library) wait(address uintptr, value uint32, nanos int64) (expired bool) {
	if l.queuesWakes && !goruntime.InBubble() {
		return wait.Park(address, value, nanos)
	}
	l.operate(numbers.LibraryWait, uint64(address), uint64(value), uint64(nanos))
	return false
}
