package types

import (
	"io"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rustgo/rustgo"
)

// together runs each function on a goroutine of its own, and waits for them.
func together(functions ...func()) {
	var wg sync.WaitGroup
	for _, f := range functions {
		wg.Add(1)
		go func() {
			defer wg.Done()
			f()
		}()
	}
	wg.Wait()
}

func times(n int, f func()) func() {
	return func() {
		for range n {
			f()
		}
	}
}

// noCounters waits until those of earlier tests have been collected.
func noCounters() { eventually(func() bool { return LiveCounters() == 0 }) }

func TestClose(t *testing.T) {
	noCounters()
	c := NewCounter(1)
	c.Add(2)
	equal(t, list(c.Get(), LiveCounters()), list(uint64(3), int64(1)))
	equal(t, list(c.Close(), LiveCounters(), c.Close()), list(nil, int64(0), nil))
	refuses(t, "c", "closed", func() { c.Get() })
	isRefusal(t, NewCounter(0).Absorb(c, ""), "other", "closed")
	refuses(t, "counters", "closed", func() { SumCounters([]*Counter{c}, nil) })

	var none *Counter
	refuses(t, "c", "nil", func() { none.Get() })
	refuses(t, "counters", "nil", func() { SumCounters([]*Counter{nil}, nil) })
	isRefusal(t, none.Close(), "c", "nil")
	refuses(t, "c", "closed", func() { new(Counter).Get() })
	refuses(t, "counters", "closed", func() { SumCounters([]*Counter{{}}, nil) })
}

func TestACratesOwnClose(t *testing.T) {
	p := PipeOpen()
	_, _ = p.Write([]byte("ab"))
	equal(t, list(p.Close().Error(), p.Close()), list("2 bytes unread", nil))

	var output strings.Builder
	e := NewEngine(&output)
	equal(t, list(e.Close(), e.Close(), output.String()), list(nil, nil, "."))
}

func TestUnreachableObjectsAreDropped(t *testing.T) {
	for i := range 1000 {
		NewCounter(uint64(i)) // one of these panics in its destructor
	}
	noCounters()

	copied := *NewCounter(5)
	for range 3 {
		NewCounter(0)
		eventually(func() bool { return LiveCounters() <= 1 })
	}
	equal(t, copied.Get(), 5)
}

func TestPassingByValueCloses(t *testing.T) {
	a, b := NewCounter(1), NewCounter(2)
	isRefusal(t, a.Absorb(b, "\xff"), "note", "UTF-8")
	equal(t, list(b.Get(), a.Absorb(b, "x"), a.Get()), list(uint64(2), nil, uint64(4)))
	refuses(t, "c", "closed", func() { b.Get() })
	equal(t, list(a.Finish(), a.Close()), list(uint64(4), nil))
}

func TestObjectsInsideValues(t *testing.T) {
	noCounters()
	entries := MakeEntries([]string{"a", "b", "c"})
	b, c := entries[1].Counter, entries[2].Counter
	equal(t, list(entries[0].Counter == nil, SumCounters([]*Counter{b, c, b}, c), SumCounters(nil, nil)), list(true, uint64(6), uint64(0)))
	two := NewCounter(2)
	AddToAll([]*Counter{b, c}, two)

	// A refusal, wherever it is found, leaves the other objects open.
	_, err := ConsumeEntries(append(entries, Entry{Name: "\xff"}))
	isRefusal(t, err, "entries", "UTF-8")
	_ = two.Close()
	_, err = ConsumeEntries(append(entries, Entry{Counter: two}))
	isRefusal(t, err, "entries", "closed")
	equal(t, list(ConsumeEntries(entries)), list(uint64(7), nil))
	equal(t, LiveCounters(), 0)

	c, ok, err := CounterParse("8")
	equal(t, list(c.Get(), ok, err), list(uint64(8), true, nil))
	equal(t, list(CounterParse("")), list((*Counter)(nil), false, nil))
}

func TestReferencesToReferencesToObjects(t *testing.T) {
	a, b := NewCounter(1), NewCounter(2)
	equal(t, list(GetIndirectly(a, b)), list(uint64(1), uint64(2)))
	equal(t, list(GetIndirectly(b, nil)), list(uint64(2), uint64(0)))
}

func TestOneObjectTwice(t *testing.T) {
	a, b := NewCounter(1), NewCounter(1)
	equal(t, a.Equals(a), true)
	refuses(t, "other", "same object is in argument c", func() { a.Merge(a) })
	isRefusal(t, a.Absorb(a, ""), "other", "same object")
	refuses(t, "counters", "same object is in another part", func() { AddToAll([]*Counter{a, a}, b) })
	refuses(t, "amount", "same object is in argument counters", func() { AddToAll([]*Counter{b, a}, a) })
	equal(t, list(a.Get(), b.Get()), list(uint64(1), uint64(1)))
}

func TestReentry(t *testing.T) {
	const reason = "in use by the call"
	a, b := NewCounter(1), NewCounter(1)
	a.Inspect(func() {
		equal(t, a.Inspect(func() { a.Get() }), 1)
		refuses(t, "c", reason, func() { a.Add(1) })
		isRefusal(t, a.Close(), "c", reason)
		isRefusal(t, b.Absorb(a, ""), "other", reason)
		b.Merge(a)
	})
	a.Modify(func() {
		refuses(t, "c", reason, func() { a.Get() })
		b.Inspect(func() { refuses(t, "other", reason, func() { b.Equals(a) }) })
		// This callback runs on another goroutine, which this one waits for.
		b.ModifyOnThread(func() {
			refuses(t, "c", reason, func() { a.Get() })
			refuses(t, "c", reason, func() { b.Get() })
		})
	})
	equal(t, list(a.Get(), b.Get()), list(uint64(1), uint64(2)))
}

func TestReentryFromAKeptCallback(t *testing.T) {
	e := NewEngine(io.Discard)
	defer e.Close()
	e.AddFilter("same", func(s string) (string, error) { return s, nil })
	e.AddFilter("read", func(s string) (string, error) { return e.Filter("same", s) })
	e.AddFilter("write", func(s string) (string, error) { return s, e.Render("same", s) })
	equal(t, list(e.Filter("read", "x")), list("x", nil))
	_, err := e.Filter("write", "x")
	isRefusal(t, err, "e", "in use by the call")
}

func TestAKeptCallbackCannotReenterAnOuterCall(t *testing.T) {
	const reason = "in use by the call"
	c, outer, inner := NewCounter(1), NewEngine(io.Discard), NewEngine(io.Discard)
	defer outer.Close()
	defer inner.Close()
	inner.AddFilter("get", func(s string) (string, error) { c.Get(); return s, nil })
	inner.AddFilter("close", func(s string) (string, error) { return s, outer.Close() })
	outer.AddFilter("on", func(name string) (string, error) { return inner.Filter(name, "x") })

	c.Modify(func() {
		refuses(t, "c", reason, func() { _, _ = inner.Filter("get", "x") })
		refuses(t, "c", reason, func() { _, _ = outer.Filter("on", "get") })
		// An argument on the goroutine's stack takes another way.
		text := [2]byte{'a', 'b'}
		refuses(t, "c", reason, func() { _, _ = inner.Filter("get", string(text[:])) })
	})
	c.Inspect(func() { equal(t, list(outer.Filter("on", "get")), list("x", nil)) })
	_, err := outer.Filter("on", "close")
	isRefusal(t, err, "e", reason)
}

func TestTheStackMovesUnderACopyOfAnObject(t *testing.T) {
	for range 20 {
		onNewStack(func() {
			// Other goroutines then take the old stack, and clear it.
			OnHash(func() {
				growStack(200)
				for levels := range 40 {
					onNewStack(func() { growStack(levels) })
				}
			})
			growStack(8)
			counter := *NewCounter(7)
			equal(t, GetAfterHashing(map[NosyKey]uint8{1: 1}, &counter), 7)
			counter.Close()
		})
	}
}

// Go stops the program if an iterator that began on a locked thread yields from another.
func TestCallbacksOfACopyOfAnObjectStayOnTheirGoroutine(t *testing.T) {
	original := NewCounter(7)
	for range 100 {
		growStack(8)
		counter, caller := *original, goroutine()
		for _, c := range []*Counter{original, &counter} {
			c.Inspect(func() { equal(t, goroutine() == caller, !usesCgo) })
		}
	}
}

func TestAPanicReleasesTheLock(t *testing.T) {
	c := NewCounter(666)
	_ = recovered(c.Fail).(*rustgo.Panic)
	equal(t, recovered(func() { c.Modify(func() { panic("mine") }) }), any("mine"))
	equal(t, c.Get(), 666)
	_ = recovered(func() { _ = c.Close() }).(*rustgo.Panic)
	equal(t, c.Close(), nil)
}

func TestSharedMethodsRunInParallel(t *testing.T) {
	c := NewCounter(0)
	var inside sync.WaitGroup
	inside.Add(3)
	meet := func() { c.Inspect(func() { inside.Done(); inside.Wait() }) }
	together(meet, meet, meet)
}

func TestWritersExcludeEveryone(t *testing.T) {
	a, b := NewCounter(1), NewCounter(1)
	const n = 20_000
	together(
		times(n, func() { a.Merge(b) }), times(n, func() { b.Merge(a) }), times(n, func() { a.Add(1) }),
		times(10*n, func() { a.Get() }), times(10*n, func() { a.Get() }), times(n, func() { b.Equals(a) }),
		times(n/100, func() { a.Modify(runtime.Gosched) }), times(n/100, func() { b.Inspect(runtime.Gosched) }),
	)
	equal(t, list(a.Get(), b.Get()), list(uint64(2*n+1), uint64(n+1)))
}

func TestACrowdWaitsForOneObject(t *testing.T) {
	c := NewCounter(0)
	var wg sync.WaitGroup
	c.Modify(func() {
		for range 2000 {
			wg.Add(1)
			go func() {
				defer wg.Done()
				c.Add(1)
			}()
		}
		time.Sleep(20 * time.Millisecond)
	})
	wg.Wait()
	equal(t, c.Get(), 2000)
}

func TestATypeThatIsNotSyncIsLockedAlone(t *testing.T) {
	tally := NewTally()
	tick := times(5000, func() { tally.Tick(tally) })
	together(tick, tick, tick)
	equal(t, tally.Tick(tally), 15_001)
}

// The calls in each set-up leave no gap, so without fairness this never ends.
func TestNoCallStarves(t *testing.T) {
	const long = 3 * time.Millisecond
	a, b := NewCounter(1), NewCounter(1)
	readA, readB, write := func() { a.ReadSlowly(long) }, func() { b.WriteSlowly(long) }, func() { a.WriteSlowly(long) }
	for _, busy := range [][]func(){{readA, readA, readA}, {write, write}, {readA, readA, readB}} {
		var stop atomic.Bool
		all := []func(){func() {
			for range 3 {
				time.Sleep(long)
				a.Merge(b)
				a.Get()
			}
			stop.Store(true)
		}}
		for _, f := range busy {
			all = append(all, func() {
				for !stop.Load() {
					f()
				}
			})
		}
		together(all...)
	}
}

// With a plain reader-writer lock, the waiting writer would keep the inner readers out for good.
func TestAReaderMayWaitForAnotherWhileAWriterWaits(t *testing.T) {
	c := NewCounter(0)
	written := make(chan struct{})
	c.Inspect(func() {
		go func() {
			c.Add(1)
			close(written)
		}()
		for range 20 {
			time.Sleep(time.Millisecond)
			equal(t, c.Get(), 0)
			onNewStack(func() { equal(t, c.Get(), 0) })
		}
	})
	<-written
	equal(t, c.Get(), 1)
}

func TestCloseWaitsForACall(t *testing.T) {
	noCounters()
	c := NewCounter(9)
	closed := make(chan error)
	got := c.Inspect(func() {
		go func() { closed <- c.Close() }()
		time.Sleep(20 * time.Millisecond)
		equal(t, LiveCounters(), 1)
	})
	equal(t, list(got, <-closed, LiveCounters()), list(uint64(9), nil, int64(0)))
}

func TestReadAndWriteKeepGosContracts(t *testing.T) {
	var p io.ReadWriteCloser = PipeOpen()
	equal(t, list(p.Write([]byte("abcdefg"))), list(7, nil))
	equal(t, list(p.Write(nil)), list(0, nil))
	equal(t, list(p.Write([]byte("hijkl"))), list(3, io.ErrShortWrite))
	equal(t, list(p.Read(nil)), list(0, nil))
	equal(t, list(io.ReadAll(p)), list([]byte("abcdefghij"), nil))
	equal(t, list(p.Read(make([]byte, 1))), list(0, io.EOF))
	n, err := p.Write([]byte("abc!"))
	equal(t, list(n, err.Error()), list(3, "no shouting"))
	_ = p.Close()
	_, err = p.Write(nil)
	isRefusal(t, err, "p", "closed")
}
