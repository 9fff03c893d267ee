package codec

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"sync/atomic"
	"unsafe"

	"github.com/rustgo/rustgo"
	"github.com/rustgo/rustgo/internal/foreign"
	"github.com/rustgo/rustgo/internal/goruntime"
	"github.com/rustgo/rustgo/internal/lock"
	"github.com/rustgo/rustgo/internal/numbers"
	"github.com/rustgo/rustgo/internal/status"
	"github.com/rustgo/rustgo/internal/wait"
)

// A scope holds what lasts for one call that takes callbacks or contexts.
type scope struct {
	goroutine uint64
	// lent are dropped when the call ends, and kept only if Rust never got them.
	lent, kept []uint64
	watches    []*watch
	lastError  atomic.Pointer[error]
	methods    atomic.Pointer[methods]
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
	if m := s.methods.Load(); m != nil {
		m.outlive()
	}
	if !accepted {
		for _, handle := range s.kept {
			// Rust has released those that it had read before it refused the call.
			if find(handle) != nil {
				dropHandle(handle)
			}
		}
	}
	for _, w := range s.watches {
		w.stop()
	}
	for _, handle := range s.lent {
		// Deferred once all is dropped, since it runs the user's code, which may panic.
		if stop := dropHandle(handle).stop; stop != nil {
			defer stop()
		}
	}
}

// Callback writes a Go value, given a func that serves Rust's calls of its
// methods. If kept, Rust may call it until it drops it, and otherwise only
// during this call.
func (e *Encoder) Callback(kept bool, serve func(*Frame)) { e.goValue(kept, &target{serve: serve}) }

func (e *Encoder) goValue(kept bool, t *target) {
	s := e.needScope()
	t.function, t.name = e.function, e.name
	if kept {
		s.kept = append(s.kept, newHandle(t))
	} else {
		t.scope = s
		s.lent = append(s.lent, newHandle(t))
	}
	Put(e, t.handle)
}

// Keep returns a handle that lasts for ever, to a value that is no argument.
func Keep(name string, serve func(*Frame)) uint64 {
	return newHandle(&target{serve: serve, function: name})
}

// Serve answers the service "callback". A panic of the user's passes through.
func Serve(args *[6]uint64, sleep wait.Sleeper) (again Shortcut) {
	f := (*Frame)(unsafe.Pointer(args))
	if f.op == numbers.CallbackComplain {
		f.words[0] = status.Describe(errors.New(string(foreign.Slice[byte](f.words[0], f.words[1]))))
		return again
	}
	if f.op == numbers.CallbackEnter {
		if !lock.MayEnter(f.words[0], f.words[1], f.words[2] != 0, sleep) {
			f.words[0] = 0
		}
		return
	}
	t := lookUp(f.handle)
	switch op := f.op & 0xff; op {
	case numbers.CallbackCall, numbers.CallbackSettle:
		v := lock.Visit{Goroutine: goruntime.Goroutine(), Held: f.held}
		if t.scope != nil && t.scope.goroutine != v.Goroutine {
			v.Origin = t.scope.goroutine
		}
		if v.Held|v.Origin != 0 {
			v.Begin()
			defer v.End()
		}
		if op == numbers.CallbackSettle {
			t.settle(f.words[0], f.words[1], sleep)
			return again
		}
		t.serve(f)
		if v.Origin == 0 && (t.scope == nil || len(t.scope.watches) == 0) {
			again = Shortcut{t.handle, t.serve, t.predicate}
		} else {
			for _, w := range t.scope.watches {
				// Another goroutine than the caller's may be outside its bubble.
				if !w.bubbled || v.Origin == 0 {
					w.refresh()
				}
			}
		}
	case numbers.CallbackRelease:
		if dropHandle(f.handle); t.stop != nil {
			v := lock.Visit{Goroutine: goruntime.Goroutine(), Held: f.held}
			v.Begin()
			defer v.End()
			t.stop()
		}
	case numbers.CallbackDuplicate:
		f.words[wordError] = newHandle(&target{err: t.err})
	case numbers.CallbackRefuse:
		f.fail(t.refusal(explain(f.words[0], f.words[1])))
	case numbers.CallbackDescribe:
		v := lock.Visit{Goroutine: goruntime.Goroutine(), Held: f.held}
		v.Begin()
		defer v.End()
		e := f.Encoder()
		Put(&e, errorKind(t.err))
		e.Bytes(t.err.Error())
		f.Return(&e)
	}
	return again
}

// settle waits for an object that a callback returned, or refuses it.
func (t *target) settle(word, value uint64, sleep wait.Sleeper) {
	if word&0xff == status.Wait {
		waiter := lock.Waiter{Sleep: sleep}
		word = waiter.Await(value, word)
	}
	if word != 0 {
		panic(t.refusal(explain(word, value)))
	}
}

// refusal returns the error for a result that Rust's type forbids.
func (t *target) refusal(problem error) error {
	err := fmt.Errorf("in its result: %w", problem)
	return &rustgo.ArgumentError{Function: t.function, Argument: t.name, Err: err}
}

// kinds has the Go error for each std::io::ErrorKind that has one. Rust numbers them from 1.
var kinds = []error{
	io.ErrUnexpectedEOF, fs.ErrNotExist, fs.ErrPermission, os.ErrDeadlineExceeded, io.ErrClosedPipe,
	io.ErrShortWrite, fs.ErrExist, fs.ErrInvalid, errors.ErrUnsupported,
}

// errorKind returns the number of err's kind, or 0.
func errorKind(err error) uint8 {
	return uint8(1 + slices.IndexFunc(kinds, func(kind error) bool { return errors.Is(err, kind) }))
}
