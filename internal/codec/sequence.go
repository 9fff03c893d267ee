package codec

import (
	"errors"
	"iter"
	"runtime"

	"github.com/rustgo/rustgo"
	"github.com/rustgo/rustgo/internal/goruntime"
	"github.com/rustgo/rustgo/internal/lock"
)

// A puller runs a sequence on a goroutine of its own, one item at a time. iter.Pull would stop the
// program if its callers differed in being locked to a thread, as Rust's threads may.
type puller[T any] struct {
	seq            iter.Seq[T]
	function, name string
	// asks carries the visit on whose behalf the next item is made. Closing it ends the sequence.
	asks    chan lock.Visit
	answers chan pulled[T]
	running bool
	// stopper is the goroutine that closed asks, and waits for the sequence to end.
	stopper uint64
	// lender is the goroutine whose call has the sequence, or 0 if Rust may keep it.
	lender uint64
	// holder is the goroutine that the sequence waits for between items.
	holder uint64
}

var errYieldsInside = errors.New("it yields from within another call on the same Rust thread, " +
	"which must end before this one can go on: gather the items first, as slices.Collect does")

type pulled[T any] struct {
	item T
	ok   bool
	// interrupted means that the sequence panicked with this value, or called Goexit if it is nil.
	interrupted bool
	panicked    any
}

// Sequence writes an iterator. serve answers one call of its only method, given the way to the next
// item. If kept, Rust may use it until it drops it.
func Sequence[T any](e *Encoder, seq iter.Seq[T], kept bool, serve func(f *Frame, next func() (T, bool))) {
	if seq == nil {
		e.RefuseNil()
		return
	}
	p, held := &puller[T]{seq: seq, function: e.function, name: e.name}, uint64(0)
	if !kept {
		p.lender = goruntime.Goroutine()
	}
	next := func() (T, bool) { return p.next(held) }
	e.goValue(kept, &target{stop: p.stop, serve: func(f *Frame) {
		held = f.held
		serve(f, next)
	}})
}

func (p *puller[T]) next(held uint64) (item T, ok bool) {
	if p.asks == nil {
		p.asks, p.answers, p.running = make(chan lock.Visit), make(chan pulled[T]), true
		go p.run()
	}
	if !p.running {
		return item, false
	}
	// Not always this goroutine: a call's callbacks may each run on another.
	if p.holder = p.lender; p.holder == 0 {
		p.holder = lock.Caller()
	}
	p.asks <- lock.Visit{Held: held, Origin: goruntime.Goroutine()}
	return p.await()
}

// stop lets the sequence run its deferred calls, and waits for them.
func (p *puller[T]) stop() {
	if p.running {
		p.stopper = goruntime.Goroutine()
		close(p.asks)
		p.await()
	}
}

func (p *puller[T]) await() (T, bool) {
	answer := <-p.answers
	p.running = answer.ok
	if answer.panicked != nil {
		panic(answer.panicked)
	} else if answer.interrupted {
		runtime.Goexit()
	}
	return answer.item, answer.ok
}

func (p *puller[T]) run() {
	// The visit has a call from the sequence refused, if it would wait for the call that pulls.
	// The loop's body may run on other goroutines, which this one then waits for.
	var visit lock.Visit
	self := goruntime.Goroutine()
	begin := func() (wanted bool) {
		if visit, wanted = <-p.asks; !wanted {
			visit.Origin = p.stopper
		}
		visit.Goroutine = self
		visit.Begin()
		return wanted
	}
	last := pulled[T]{interrupted: true}
	defer func() {
		last.panicked = recover()
		visit.End()
		p.answers <- last
	}()
	begin()
	for item := range p.seq {
		visit.End()
		if lock.IsInside(visit.Home()) {
			visit.Begin()
			panic(&rustgo.ArgumentError{Function: p.function, Argument: p.name, Err: errYieldsInside})
		}
		// Between items the sequence may hold objects, for which its holder would wait in vain.
		paused := lock.Visit{Goroutine: p.holder, Origin: goruntime.Goroutine()}
		paused.Begin()
		p.answers <- pulled[T]{item: item, ok: true}
		wanted := begin()
		paused.End()
		if !wanted {
			break
		}
	}
	last.interrupted = false
}
