package futures

import (
	"context"
	"runtime"
	"sync/atomic"
	"testing"
	"time"
)

func TestCloneOutlivesItsCall(t *testing.T) {
	begin(t)
	ctx, cancel := context.WithTimeout(background, time.Hour)
	kept, before := NewKept(ctx), Live()
	defer kept.Close()
	churn()
	equal(t, list(kept.Check(), kept.HasDeadline(), kept.WaitFor(time.Millisecond)), list(nil, true, false))
	equal(t, kept.Done(briefly(t)), context.DeadlineExceeded)

	kept.Spawn()
	var results []func() error
	for range 20 {
		results = append(results, start(func() error { return kept.Done(background) }))
	}
	until(func() bool { return Live() == before+20 })
	cancel()
	for _, result := range results {
		equal(t, result(), nil)
	}
	equal(t, list(kept.Join(), kept.Check(), kept.WaitFor(time.Hour)), list(context.Canceled, context.Canceled, true))

	never := NewKept(background)
	equal(t, list(never.Done(briefly(t)), never.Close()), list(context.DeadlineExceeded, nil))
}

func TestWaitForALentContext(t *testing.T) {
	begin(t)
	equal(t, WaitUntilDone(briefly(t), func() {}), context.DeadlineExceeded)
	equal(t, WaitUntilDone(ended(), func() {}), context.Canceled)
	for range 200 {
		ctx, cancel := context.WithCancel(background)
		equal(t, WaitUntilDone(ctx, func() { go cancel() }), context.Canceled)
	}
}

// A watched context never ends, and counts those who have asked to be told.
type watched struct {
	context.Context
	done     chan struct{}
	watchers atomic.Int32
}

func (w *watched) Done() <-chan struct{} { return w.done }

func (w *watched) AfterFunc(func()) (stop func() bool) {
	w.watchers.Add(1)
	return func() bool { return w.watchers.Add(-1) >= 0 }
}

func TestLastCloneLetsGoOfTheContext(t *testing.T) {
	begin(t)
	ctx := &watched{Context: background, done: make(chan struct{})}
	kept := NewKept(ctx)
	runtime.GC()
	equal(t, ctx.watchers.Load(), 1)
	kept.Close()
	equal(t, ctx.watchers.Load(), 0)
}

func TestAsyncExportThatTakesTheContext(t *testing.T) {
	gate := begin(t)
	equal(t, list(HasDeadline(briefly(t), gate)), list(false, context.DeadlineExceeded))
	ctx, cancel := context.WithTimeout(background, time.Hour)
	defer cancel()
	Open(gate, 2)
	equal(t, list(HasDeadline(ctx, gate)), list(true, nil))
	equal(t, list(HasDeadline(background, gate)), list(false, nil))
}
