package futures

import (
	"context"
	"errors"
	"math"
	"runtime"
	"testing"

	"github.com/rustgo/rustgo"
)

func TestArgumentsThatAreNotSendStayOnTheirThread(t *testing.T) {
	const calls = 8
	symbol, set := Symbol("ab"), &map[uint8]struct{}{1: {}, 2: {}}
	for _, call := range []func(gate uint32) []any{
		func(gate uint32) []any { return list(SymbolLength(background, gate, &symbol)) },
		func(gate uint32) []any { return list(SetLength(background, gate, set)) },
		func(gate uint32) []any { return list(QueryLength(background, gate, Query{set})) },
		func(gate uint32) []any { return list(RequestLength(background, gate, Request{Query{set}})) },
	} {
		gate := begin(t)
		var results []func() []any
		for i := range calls {
			results = append(results, start(func() []any { return call(gate) }))
			reached(gate, i+1)
		}
		equal(t, Stacks(gate), calls)
		Open(gate, calls)
		for _, result := range results {
			equal(t, result(), list(2, nil))
		}
	}
}

func TestArgumentsThatAreSendHoldNoStack(t *testing.T) {
	const calls = 400
	gate := begin(t)
	var results []func() []any
	for i := range calls {
		results = append(results, start(func() []any { return list(LabelLength(background, gate, Label{Text: "ab"}, nil)) }))
		for Waiting(gate) <= i {
			runtime.Gosched()
		}
	}
	if stacks := Stacks(gate); stacks > calls/2 {
		t.Errorf("%d Rust stacks", stacks)
	}
	Open(gate, calls)
	for _, result := range results {
		equal(t, result(), list(2, nil))
	}
}

// cancelledAt returns a context that ends once a future waits at the gate.
func cancelledAt(gate uint32) context.Context {
	ctx, cancel := context.WithCancel(background)
	before := Waiting(gate)
	go func() { reached(gate, before+1); cancel() }()
	return ctx
}

func TestCancelledCallKeepsItsChanges(t *testing.T) {
	gate := begin(t)
	words, size := []string{"a"}, 0
	equal(t, list(Scribble(ended(), gate, &words, &size)), list("", context.Canceled))
	equal(t, list(words, size), list([]string{"a"}, 0))
	equal(t, list(Scribble(cancelledAt(gate), gate, &words, &size)), list("", context.Canceled))
	equal(t, list(words, size), list([]string{"a", "first", "last"}, math.MaxInt))

	a, word := account(t, 3), "b"
	equal(t, ScribbleInside(cancelledAt(gate), gate, []*string{&word}, a), context.Canceled)
	equal(t, list(word, a.Balance()), list("b!", uint64(3)))
}

func TestCaughtGoexitLeavesNoTask(t *testing.T) {
	gate := begin(t)
	a := account(t, 3)
	for range 3 {
		before, exited := Live(), make(chan bool)
		ctx, cancel := context.WithCancel(background)
		if usesCgo {
			// There the callback has a goroutine of its own, and the call goes on.
			ctx = cancelledAt(gate)
		}
		go func() {
			defer close(exited)
			equal(t, Swallow(ctx, gate, a, runtime.Goexit), context.Canceled)
			equal(t, usesCgo, true)
		}()
		<-exited
		cancel()
		equal(t, list(Live(), a.Balance()), list(before, uint64(3)))

		// The next call on that Rust stack waits as usual.
		waiting := Waiting(gate)
		result := start(func() error { return Swallow(background, gate, a, func() {}) })
		reached(gate, waiting+1)
		Open(gate, 1)
		equal(t, result(), nil)
	}
}

func TestOnlyARefusalLeavesAnObjectByValueOpen(t *testing.T) {
	gate := begin(t)
	isClosed := func(a *Account) bool {
		err, _ := recovered(func() { a.Balance() }).(error)
		return errors.Is(err, rustgo.ErrClosed)
	}
	into, other := account(t, 0), account(t, 1)
	for _, busy := range []*Account{into, other} {
		holder := start(func() error { _, err := busy.Peek(background, gate); return err })
		reached(gate, 1)
		for _, ctx := range []context.Context{ended(), briefly(t)} {
			_, err := Merge(ctx, gate, into, []*Account{other})
			isRefusal(t, err, "ctx")
			equal(t, errors.Is(err, ctx.Err()), true)
		}
		_, err := busy.Empty(ended(), gate)
		equal(t, err.Error(), "Account.Empty: argument ctx: context canceled while an object was busy")
		Open(gate, 1)
		equal(t, list(holder(), isClosed(into), isClosed(other)), list(nil, false, false))
	}
	_, err := Merge(ended(), gate, nil, []*Account{other})
	isRefusal(t, err, "into")
	equal(t, isClosed(other), false)

	for _, ctx := range []context.Context{ended(), cancelledAt(gate)} {
		other := account(t, 1)
		equal(t, list(Merge(ctx, gate, into, []*Account{other})), list(uint64(0), context.Canceled))
		equal(t, list(isClosed(into), isClosed(other)), list(false, true))
	}
}
