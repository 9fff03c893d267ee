package codec

import (
	"context"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/rustgo/rustgo/internal/goruntime"
)

// A watch mirrors a context's cancellation in a word that Rust reads.
type watch struct {
	cancelled atomic.Uint32
	// err is set before cancelled is.
	err  atomic.Pointer[error]
	ctx  context.Context
	stop func() bool
	// bubbled means that only goroutines in the caller's synctest bubble may touch ctx.
	bubbled bool
}

// refresh notes a cancellation. Calling it spares Rust the delay of context.AfterFunc.
func (w *watch) refresh() {
	select {
	case <-w.ctx.Done():
		err := w.ctx.Err()
		w.err.Store(&err)
		w.cancelled.Store(1)
	default:
	}
}

// Context writes a context: the address of its watch, or 0 if it can never be
// cancelled; the time to its deadline; and a callback that returns its error.
func (e *Encoder) Context(ctx context.Context) {
	if ctx == nil {
		e.RefuseNil()
		return
	}
	if ctx.Done() == nil {
		Put(e, uint64(0))
		return
	}
	s, w := e.needScope(), &watch{ctx: ctx, bubbled: goruntime.InBubble()}
	w.stop = context.AfterFunc(ctx, w.refresh)
	w.refresh()
	s.watches = append(s.watches, w)
	Put(e, uint64(uintptr(unsafe.Pointer(&w.cancelled))))

	deadline, ok := ctx.Deadline()
	if Put(e, ok); ok {
		e.Duration(max(time.Until(deadline), 0))
	}
	// Rust asks only once it has seen the cancellation.
	e.Callback(false, func(f *Frame) { f.ReturnWordError(0, *w.err.Load()) })
}
