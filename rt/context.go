package rt

import (
	"context"
	"sync/atomic"
	"time"
	"unsafe"
)

// A watch mirrors a context's cancellation in a word that Rust reads.
type watch struct {
	cancelled atomic.Uint32
	done      <-chan struct{}
	stop      func() bool
}

// refresh spares Rust the delay of context.AfterFunc.
func (w *watch) refresh() {
	select {
	case <-w.done:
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
	done := ctx.Done()
	if done == nil {
		Put(e, uint64(0))
		return
	}
	s, w := e.needScope(), &watch{done: done}
	w.stop = context.AfterFunc(ctx, w.refresh)
	w.refresh()
	s.watches = append(s.watches, w)
	Put(e, uint64(uintptr(unsafe.Pointer(&w.cancelled))))

	deadline, ok := ctx.Deadline()
	if Put(e, ok); ok {
		e.Duration(max(time.Until(deadline), 0))
	}
	e.Callback(false, func(f *Frame) { f.ReturnWordError(0, ctx.Err()) })
}
