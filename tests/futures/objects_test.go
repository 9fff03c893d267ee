package futures

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/rustgo/rustgo"
)

func account(t *testing.T, balance uint64) *Account {
	a := must(NewAccount(background, balance))
	t.Cleanup(func() { a.Close() })
	return a
}

func briefly(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(background, 5*time.Millisecond)
	t.Cleanup(cancel)
	return ctx
}

func TestSharedCallsPendSideBySide(t *testing.T) {
	gate := begin(t)
	a := account(t, 7)
	var results []func() []any
	for range 300 {
		results = append(results, start(func() []any { return list(a.Peek(background, gate)) }))
	}
	reached(gate, len(results))
	equal(t, a.Balance(), 7)
	equal(t, list(a.Deposit(briefly(t), gate, 1)), list(uint64(0), context.DeadlineExceeded))
	closed := start(a.Close)
	Open(gate, len(results))
	for _, result := range results {
		equal(t, result(), list(uint64(7), nil))
	}
	equal(t, closed(), nil)
	_, err := a.Peek(background, gate)
	equal(t, errors.Is(err, rustgo.ErrClosed), true)
}

func TestExclusiveCallsTakeTurns(t *testing.T) {
	const calls = 100
	gate := begin(t)
	a := account(t, 0)
	ctx, cancel := context.WithCancel(background)
	holder := start(func() []any { return list(a.Deposit(ctx, gate, 1000)) })
	reached(gate, 1)

	// Every other waiter gives up, wherever it is in the queue.
	var patient, impatient sync.WaitGroup
	for range calls {
		patient.Add(1)
		impatient.Add(1)
		go func() { defer patient.Done(); must(a.Deposit(t.Context(), gate, 1)) }()
		go func(ctx context.Context) {
			defer impatient.Done()
			equal(t, list(a.Deposit(ctx, gate, 1000)), list(uint64(0), context.DeadlineExceeded))
		}(briefly(t))
	}
	impatient.Wait()
	plain := start(a.Balance)
	cancel()
	equal(t, holder(), list(uint64(0), context.Canceled))
	for range calls {
		Open(gate, 1)
		runtime.Gosched()
	}
	patient.Wait()
	equal(t, plain() <= calls, true)
	equal(t, a.Balance(), calls)
}

func TestPendingCallKeepsItsObject(t *testing.T) {
	gate, before := begin(t), Live()
	result := start(func() []any { return list(must(NewAccount(background, 9)).Peek(background, gate)) })
	reached(gate, 1)
	churn()
	equal(t, Live(), before+2)
	Open(gate, 1)
	equal(t, result(), list(uint64(9), nil))
	until(func() bool { runtime.GC(); return Live() == before })
}

func TestSeveralObjects(t *testing.T) {
	gate := begin(t)
	a, b, c := account(t, 5), account(t, 0), account(t, 0)
	isRefusal(t, Transfer(background, gate, a, []*Account{b, a}), "to")
	result := start(func() error { return Transfer(background, gate, a, []*Account{b, c}) })
	reached(gate, 1)
	equal(t, list(c.Peek(briefly(t), gate)), list(uint64(0), context.DeadlineExceeded))
	Open(gate, 1)
	equal(t, list(result(), a.Balance(), b.Balance(), c.Balance()), list(nil, uint64(3), uint64(1), uint64(1)))
}

func TestReentryIsRefused(t *testing.T) {
	gate := begin(t)
	a := account(t, 0)
	var inner error
	equal(t, a.Visit(background, func() { _, inner = a.Peek(background, gate) }), nil)
	isRefusal(t, inner, "a")
}

func TestObjectByValueIsConsumedHoweverTheCallEnds(t *testing.T) {
	gate := begin(t)
	for _, ctx := range []context.Context{ended(), briefly(t)} {
		before, a := Live(), account(t, 1)
		_, err := a.Empty(ctx, gate)
		equal(t, list(err, Live()), list(ctx.Err(), before))
		_, err = a.Peek(background, gate)
		equal(t, errors.Is(err, rustgo.ErrClosed), true)
	}
}

func TestObjectThatBorrows(t *testing.T) {
	gate := begin(t)
	a := account(t, 4)
	statement := must(a.Statement(background))
	_, err := a.Deposit(background, gate, 1)
	equal(t, errors.Is(err, rustgo.ErrBorrowed), true)
	result := start(func() []any { return list(statement.Total(background, gate)) })
	reached(gate, 1)
	closed := start(a.Close)
	Open(gate, 1)
	equal(t, result(), list(uint64(4), nil))
	equal(t, closed(), nil)
	_, err = statement.Total(background, gate)
	equal(t, errors.Is(err, rustgo.ErrClosed), true)
}

func TestObjectThatIsNotSync(t *testing.T) {
	gate := begin(t)
	s := NewSession()
	next := func() uint32 { return must(s.Next(background, gate)) }
	first, second := start(next), start(next)
	reached(gate, 1)
	equal(t, list(s.Next(briefly(t), gate)), list(uint32(0), context.DeadlineExceeded))
	Open(gate, 2)
	equal(t, slices.Sorted(slices.Values([]uint32{first(), second()})), []uint32{0, 1})
	equal(t, list(s.Close(background), s.Close(background)), list(nil, nil))
	equal(t, NewSession().Close(background).Error(), "unused")
}
