// Package task is Go's side of an async call. The goroutine polls the future by calling its entry
// again and again, and sleeps in between. See "Tasks" in docs/wire.md.
package task

import (
	"context"
	"fmt"
	"iter"
	"runtime"
	"sync/atomic"

	"github.com/rustgo/rustgo"
	"github.com/rustgo/rustgo/internal/codec"
	"github.com/rustgo/rustgo/internal/foreign"
	"github.com/rustgo/rustgo/internal/goruntime"
	"github.com/rustgo/rustgo/internal/lock"
	"github.com/rustgo/rustgo/internal/numbers"
	"github.com/rustgo/rustgo/internal/status"
	"github.com/rustgo/rustgo/internal/wait"
)

const (
	// cancel is set in a task's word once the context has ended.
	cancel = 1
	// signalBits are not all 0 in a failure word that is a signal. The rest may be an address.
	signalBits = 6
)

// A Task is one async call. It lives on the goroutine's stack.
type Task struct {
	// Word is the entry's last argument.
	Word uint64
	// Err is set if the context has ended the call, or was nil.
	Err error

	ctx    context.Context
	waiter *lock.Waiter
	// gaveUp reports that the context ended while the call waited for its objects.
	gaveUp bool
}

// ErrOrRefusal is Err for a call that takes an object by value. If the call gave up waiting, the
// object is still open, as after any refusal, and so the error is one.
func (t *Task) ErrOrRefusal(function, argument string) error {
	if !t.gaveUp {
		return t.Err
	}
	return &rustgo.ArgumentError{Function: function, Argument: argument, Err: fmt.Errorf("%w while an object was busy", t.Err)}
}

// Start reports whether to call the entry. The names are for a refusal.
func (t *Task) Start(ctx context.Context, function, argument string) bool {
	if t.ctx = ctx; ctx == nil {
		t.Err = status.Refusal([]string{argument}, function, status.Refuse(numbers.ReasonNil, 0), 0)
		return false
	}
	if ctx.Err() != nil {
		t.Word = cancel
	}
	return true
}

// Again reports whether to call the entry once more, and waits until it is time. It may put a
// refusal in place of the entry's failure word.
func (t *Task) Again(failure *uint64, free codec.Free) bool {
	return *failure&signalBits != 0 && t.obey(failure, free)
}

func (t *Task) obey(failure *uint64, free codec.Free) bool {
	switch signal := *failure; {
	case signal&signalBits == numbers.SignalPending:
		if t.Word = signal &^ signalBits; !sleep(t.ctx, t.Word) {
			t.Word |= cancel
		}
	case signal&signalBits == numbers.SignalBusy:
		*failure = t.awaitObjects(signal&^signalBits, free)
		return *failure == 0 && t.Err == nil
	case signal == numbers.SignalStay:
		t.Word = newSleeper(t.ctx)
	default:
		if t.Err = t.ctx.Err(); t.Err == nil {
			// Rust has caught a callback's Goexit, which ended another goroutine in this one's stead.
			runtime.Goexit()
		}
		return false
	}
	return true
}

// sleep waits until the task at address is woken, and reports false if ctx has ended.
func sleep(ctx context.Context, address uint64) bool {
	state := (*atomic.Uint32)(foreign.Pointer(uintptr(address)))
	if state.Load() != numbers.TaskAsleep {
		// A future that wakes itself means to let others run.
		runtime.Gosched()
		return ctx.Err() == nil
	}
	for wait.SleepUnless(ctx, uintptr(address), numbers.TaskAsleep, -1) {
		if state.Load() != numbers.TaskAsleep {
			return true
		}
	}
	return false
}

// awaitObjects waits as the status in a message says. It returns a refusal's status, or 0.
func (t *Task) awaitObjects(message uint64, free codec.Free) (refused uint64) {
	d := codec.Open(message)
	word, cell := codec.Get[uint64](&d), codec.Get[uint64](&d)
	d.Close(free)
	if t.waiter == nil {
		t.waiter = lock.NewCancellable(t.ctx)
	}
	if refused = t.waiter.Await(cell, word); refused == 0 {
		t.Word, t.Err = 0, t.ctx.Err()
		t.gaveUp = t.Err != nil
	}
	return refused
}

// mirror returns a context that ends soon after ctx, for a callback outside the caller's synctest
// bubble, where ctx cannot be used. The cgo backend serves all callbacks there.
func mirror(ctx context.Context) (outside context.Context, stop func()) {
	if ctx == nil || !goruntime.InBubble() {
		return ctx, func() {}
	}
	outside, end := context.WithCancel(context.Background())
	forget := context.AfterFunc(ctx, end)
	return outside, func() { forget() }
}

// newSleeper returns the handle of a func that does sleep for Rust, which owns it.
func newSleeper(ctx context.Context) uint64 {
	ctx, stop := mirror(ctx)
	return codec.Give(stop, func(f *codec.Frame) {
		var woken uint64
		if sleep(ctx, f.Word(0)) {
			woken = 1
		}
		f.ReturnWord(woken)
	})
}

// Stream returns the sequence that run yields, which ends with run's error or with ctx's.
func Stream[T any](ctx context.Context, run func(yield func(T, error) bool) error) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		wanted, ended, bubbled := true, false, goruntime.InBubble()
		outside, stop := mirror(ctx)
		defer stop()
		err := run(func(item T, err error) bool {
			if wanted = yield(item, err); !wanted {
				return false
			}
			// A stream that is always ready never comes to wait.
			if bubbled && goruntime.InBubble() {
				ended = ctx.Err() != nil
			} else {
				ended = outside.Err() != nil
			}
			return !ended
		})
		if err == nil && ended {
			err = ctx.Err()
		}
		if err != nil && wanted {
			var zero T
			yield(zero, err)
		}
	}
}
