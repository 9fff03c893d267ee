package codec

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/rustgo/rustgo/internal/goruntime"
	"github.com/rustgo/rustgo/internal/numbers"
)

// A watch mirrors a context's cancellation in a flag.
type watch struct {
	cancelled flag
	// clones counts the handles that Rust has asked for, less 1 once the call has ended.
	clones atomic.Int32
	// err is set before cancelled is.
	err    atomic.Pointer[error]
	ctx    context.Context
	notify Notify
	forget func() bool
	// bubbled means that only goroutines in the caller's synctest bubble may touch ctx.
	bubbled bool
}

// refresh notes a cancellation. Calling it spares Rust the delay of context.AfterFunc.
func (w *watch) refresh() {
	select {
	case <-w.ctx.Done():
		err := w.ctx.Err()
		w.err.Store(&err)
		w.cancelled.raise()
	default:
	}
}

func (w *watch) announce() {
	w.refresh()
	w.cancelled.announce(w.notify)
}

// stop is called when the call ends, and for each clone that Rust drops.
func (w *watch) stop() {
	if w.clones.Add(-1) < 0 {
		w.forget()
	}
}

func (w *watch) serve(f *Frame) {
	if f.Method() == numbers.ContextKeep {
		w.clones.Add(1)
		f.ReturnWord(Give(w.stop, w.serve))
		return
	}
	// Rust asks only once it has seen the cancellation.
	f.ReturnWordError(0, *w.err.Load())
}

// Context is WatchedContext for packages of contracts 1 and 2, which never wait for one.
func (e *Encoder) Context(ctx context.Context) { e.WatchedContext(ctx, nil) }

// WatchedContext writes a context: the address of its flag, or 0 if it can never be
// cancelled; the time to its deadline; and the handle of its methods.
func (e *Encoder) WatchedContext(ctx context.Context, notify Notify) {
	if ctx == nil {
		e.RefuseNil()
		return
	}
	if ctx.Done() == nil {
		Put(e, uint64(0))
		return
	}
	s, w := e.needScope(), &watch{ctx: ctx, notify: notify, bubbled: goruntime.InBubble()}
	w.forget = context.AfterFunc(ctx, w.announce)
	w.refresh()
	s.watches = append(s.watches, w)
	Put(e, w.cancelled.address())

	deadline, ok := ctx.Deadline()
	if Put(e, ok); ok {
		e.Duration(max(time.Until(deadline), 0))
	}
	e.Callback(false, w.serve)
}
