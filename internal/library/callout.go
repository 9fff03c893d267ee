package library

import (
	"github.com/rustgo/rustgo/internal/codec"
	"github.com/rustgo/rustgo/internal/foreign"
	"github.com/rustgo/rustgo/internal/goruntime"
	"github.com/rustgo/rustgo/internal/lock"
	"github.com/rustgo/rustgo/internal/numbers"
	"github.com/rustgo/rustgo/internal/services"
	"github.com/rustgo/rustgo/internal/unwind"
	"github.com/rustgo/rustgo/internal/wait"
)

// A paused call could not serve its own call-outs. Rust must resume on the same
// thread, and a callback on a goroutine locked to that thread would die in iter.Pull.

// A libraryJob is a call-out that waits for its answer.
type libraryJob struct {
	services.Request
	// caller is there only if the Library has namesCallers.
	caller uint64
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
		job := l.operate(numbers.LibraryNext, 0, 0, 0)
		if job&1 != 0 {
			// This is the address of a lock, plus 1, and needs no answer.
			wait.Wake(uintptr(job-1), wait.All)
			continue
		}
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
	r, returned := (*libraryJob)(foreign.Pointer(uintptr(job))), false
	defer func() {
		if !returned {
			r.Unwind = unwind.Token(recover())
		}
		l.operate(numbers.LibraryAnswer, job, 0, 0)
	}()
	switch r.Service {
	case numbers.ServiceForget:
		unwind.Forget(r.Args[0])
	case numbers.ServicePanicking:
		l.panics.note(r)
	default:
		l.callback(r)
	}
	returned = true
}

// callback runs Go code on behalf of the goroutine that waits for it. Whatever
// that goroutine's own callers hold is then refused here too.
func (l *Library) callback(r *libraryJob) {
	if l.namesCallers && r.caller != 0 {
		v := lock.Visit{Goroutine: goruntime.Goroutine(), Origin: r.caller, Proxy: true}
		v.Begin()
		defer v.End()
	}
	codec.Serve(&r.Args, l.sleep)
}
