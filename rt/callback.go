package rt

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"sync/atomic"
	"unsafe"

	"github.com/rustgo/rustgo"
	"github.com/rustgo/rustgo/internal/goruntime"
)

// What Rust can ask of a handle.
const (
	opCall      = iota
	opRelease   // drop it
	opDuplicate // answer with another handle to the same error
	opDescribe  // reply with the error's kind and text
	opSettle    // act on the status with which the objects in a reply were met
)

// roomSize is the size of the buffer that Rust offers for a reply.
const roomSize = 256

// A Frame is a callback's request and answer, on the Rust stack.
type Frame struct {
	handle, op uint64
	// message holds the arguments, and then the reply; room is offered for that.
	// For opSettle they are a status and its value.
	message, room uint64
	// held is the address of the call's heldLocks. In the answer, it is the length of the reply.
	held uint64
	// err is the handle of the callback's error. The handle of a reply that did
	// not fit the room takes the place of op, which is otherwise cleared.
	err uint64
}

// A scope holds what lasts for one call that takes callbacks or contexts.
type scope struct {
	goroutine uint64
	// lent are dropped when the call ends, and kept only if Rust never got them.
	lent, kept []uint64
	watches    []*watch
	lastError  atomic.Pointer[error]
	first      [2]uint64
}

func (e *Encoder) needScope() *scope {
	if e.scope == nil {
		e.scope = &scope{goroutine: goruntime.Goroutine()}
		e.scope.lent = e.scope.first[:0]
	}
	return e.scope
}

func (s *scope) end(accepted bool) {
	for _, handle := range s.lent {
		dropHandle(handle)
	}
	if !accepted {
		for _, handle := range s.kept {
			dropHandle(handle)
		}
	}
	for _, w := range s.watches {
		w.stop()
	}
}

// Callback writes a func that serves Rust's calls. If kept, Rust may call it
// until it drops it, and otherwise only during this call.
func (e *Encoder) Callback(kept bool, serve func(*Frame)) {
	s, t := e.needScope(), &target{serve: serve, function: e.function, name: e.name}
	if kept {
		s.kept = append(s.kept, newHandle(t))
	} else {
		t.scope = s
		s.lent = append(s.lent, newHandle(t))
	}
	Put(e, t.handle)
}

// serveCallback answers the service "callback". A panic of the user's passes through.
func serveCallback(args *[6]uint64, sleep sleeper) {
	f := (*Frame)(unsafe.Pointer(args))
	t := lookUp(f.handle)
	switch f.op {
	case opCall, opSettle:
		v := visit{goroutine: goruntime.Goroutine(), held: f.held}
		if t.scope != nil && t.scope.goroutine != v.goroutine {
			v.origin = t.scope.goroutine
		}
		if v.held|v.origin != 0 {
			v.begin()
			defer v.end()
		}
		if f.op == opSettle {
			t.settle(f.message, f.room, sleep)
			return
		}
		t.serve(f)
		if t.scope != nil {
			for _, w := range t.scope.watches {
				w.refresh()
			}
		}
	case opRelease:
		dropHandle(f.handle)
	case opDuplicate:
		f.err = newHandle(&target{err: t.err})
	case opDescribe:
		e := f.Encoder()
		Put(&e, errorKind(t.err))
		e.Bytes(t.err.Error())
		f.Return(&e)
	}
}

// settle waits for an object that a callback returned, or refuses it.
func (t *target) settle(status, value uint64, sleep sleeper) {
	if status&0xff == statusWait {
		waiter := lockWaiter{sleep: sleep}
		status = waiter.await(value, status)
	}
	if status != 0 {
		panic(t.refusal(status, value))
	}
}

// refusal returns the error for a result that Rust's type forbids.
func (t *target) refusal(status, value uint64) error {
	err := fmt.Errorf("in its result: %w", explain(status, value, "another part of it"))
	return &rustgo.ArgumentError{Function: t.function, Argument: t.name, Err: err}
}

// Arguments returns a decoder of the callback's arguments. Rust frees them.
func (f *Frame) Arguments() Decoder { return Open(f.message) }

// Encoder returns an encoder for the callback's reply: its &mut arguments, and
// then its results.
func (f *Frame) Encoder() Encoder {
	return Encoder{data: rustSlice[byte](f.room, roomSize)[:headerSize]}
}

// Return replies for a callback without an error result.
func (f *Frame) Return(e *Encoder) {
	if e.status != 0 {
		panic(lookUp(f.handle).refusal(e.status, e.value))
	}
	f.reply(e)
}

// ReturnError replies for a callback with an error result. If err is not nil,
// the reply holds no results.
func (f *Frame) ReturnError(e *Encoder, err error) {
	if err == nil && e.status != 0 {
		err = lookUp(f.handle).refusal(e.status, e.value)
	}
	if err != nil {
		f.fail(err)
	}
	f.reply(e)
}

func (f *Frame) fail(err error) {
	if s := lookUp(f.handle).scope; s != nil {
		s.lastError.Store(&err)
	}
	f.err = newHandle(&target{err: err})
}

func (f *Frame) reply(e *Encoder) {
	message := e.Message()
	f.op, f.message, f.held = 0, f.room, uint64(len(message))
	if len(message) > roomSize || len(e.claims) > 0 {
		// The bytes or the objects must stay alive until Rust has read them.
		f.op = newHandle(&target{reply: &Encoder{data: message, claims: e.claims}})
		f.message = uint64(uintptr(unsafe.Pointer(&message[0])))
	}
}

// errorKind numbers the kinds of std::io::ErrorKind that Go errors can be told to have.
func errorKind(err error) uint8 {
	for i, known := range []error{io.ErrUnexpectedEOF, fs.ErrNotExist, fs.ErrPermission, os.ErrDeadlineExceeded, io.ErrClosedPipe, io.ErrShortWrite} {
		if errors.Is(err, known) {
			return uint8(i + 1)
		}
	}
	return 0
}
