package futures

import (
	"context"
	"errors"
	"runtime"
	"runtime/pprof"
	"strings"
	"sync"
	"testing"
	"testing/iotest"
	"time"

	"github.com/rustgo/rustgo"
)

func TestResults(t *testing.T) {
	begin(t)
	equal(t, list(Add(background, 2, 3)), list(uint64(5), nil))
	equal(t, list(FirstWord(background, " one two")), list("one", true, nil))
	equal(t, list(FirstWord(background, " ")), list("", false, nil))
	equal(t, list(Tally(background, []string{"ab"})), list(map[string]int{"ab": 2}, []uint16{1, 2}, nil))
	equal(t, list(Opaque(background, "four")), list(4, nil))
	equal(t, list(Boxed(background, "7")), list(uint8(7), nil))
	_, err := Boxed(background, "x")
	equal(t, err.Error(), "invalid digit found in string")
	_, _, err = Tally(background, nil)
	equal(t, err, error(Point{3, 4}))

	words := []string{"a"}
	equal(t, list(Shout(background, &words), words), list(nil, []string{"a", "!"}))
}

func TestRefusals(t *testing.T) {
	begin(t)
	var none context.Context
	_, err := Add(none, 1, 2)
	isRefusal(t, err, "ctx")
	_, _, err = FirstWord(background, "\xff")
	isRefusal(t, err, "text")
	_, _, err = Tally(background, []string{"\xff"})
	isRefusal(t, err, "words")
	both := make([]byte, 4)
	isRefusal(t, Swap(background, both, both), "b")
}

func TestCallbacks(t *testing.T) {
	begin(t)
	var seen []byte
	note := func(b byte) { growStack(100); seen = append(seen, b) }
	equal(t, ReadAll(background, strings.NewReader("abc"), note), nil)
	equal(t, string(seen), "abc")
	failure := errors.New("cannot read")
	equal(t, errors.Is(ReadAll(background, iotest.ErrReader(failure), note), failure), true)
	equal(t, recovered(func() { ReadAll(background, strings.NewReader("a"), func(byte) { panic(failure) }) }), any(failure))
}

func TestWakers(t *testing.T) {
	for name, open := range map[string]func(gate uint32){
		"by a call-out": func(gate uint32) { Open(gate, 1) },
		"from a thread": func(gate uint32) { OpenOnThread(gate, 1) },
		"by a letter":   func(gate uint32) { OpenWithBuffer(gate, &[1]byte{1}) },
	} {
		t.Run(name, func(t *testing.T) {
			gate := begin(t)
			for _, ctx := range []context.Context{background, t.Context(), background} {
				result := start(func() error { return Pass(ctx, gate) })
				// A wake without a permit only has it polled again.
				reached(gate, 1)
				Open(gate, 0)
				reached(gate, 1)
				open(gate)
				equal(t, result(), nil)
			}
		})
	}
}

func TestNoWakeIsLost(t *testing.T) {
	begin(t)
	equal(t, list(Rally(t.Context(), 5000)), list(uint32(5000), nil))
}

func TestCancelAtEveryAwait(t *testing.T) {
	const steps = 5
	for passed := range steps + 1 {
		gate, before := begin(t), Live()
		ctx, cancel := context.WithCancel(background)
		Open(gate, passed)
		kept, calls := new([64]byte), 0
		freed := make(chan struct{})
		runtime.AddCleanup(kept, func(freed chan struct{}) { close(freed) }, freed)
		callback := func() { kept[0]++; calls++ }
		result := start(func() []any { return append(list(Climb(ctx, gate, steps, callback)), Live()) })
		want := list(steps, nil, before)
		if passed < steps {
			reached(gate, 1)
			equal(t, Live(), before+int64(passed)+2)
			cancel()
			want = list(0, context.Canceled, before)
		}
		equal(t, result(), want)
		equal(t, calls, passed)
		cancel()
		// This wakes the waker that has outlived its call.
		Open(gate, 0)
		until(func() bool {
			runtime.GC()
			select {
			case <-freed:
				return true
			default:
				return false
			}
		})
	}
}

func TestEndedContexts(t *testing.T) {
	gate := begin(t)
	equal(t, list(Add(ended(), 1, 2)), list(uint64(0), context.Canceled))
	equal(t, PanicAfter(ended(), 0), context.Canceled)
	equal(t, list(Stay(ended(), gate)), list(false, context.Canceled))

	ctx, cancel := context.WithTimeout(background, time.Millisecond)
	defer cancel()
	equal(t, Never(ctx), context.DeadlineExceeded)
	ctx, cancel = context.WithTimeout(background, time.Millisecond)
	defer cancel()
	equal(t, list(Spin(ctx)), list(uint8(0), context.DeadlineExceeded))
}

func TestPanics(t *testing.T) {
	gate := begin(t)
	isPanic := func(value any, text string) {
		t.Helper()
		if p, ok := value.(*rustgo.Panic); !ok || !strings.Contains(p.Error(), text) || !strings.Contains(p.Error(), "calls.rs") {
			t.Errorf("got %v, want a Rust panic with %q", value, text)
		}
	}
	isPanic(recovered(func() { PanicAfter(background, 0) }), "after 0")
	isPanic(recovered(func() { PanicAfter(background, 3) }), "after 3")

	for _, panics := range []bool{false, true} {
		before, dropped := Live(), false
		ctx, cancel := context.WithCancel(background)
		result := start(func() any {
			return recovered(func() { equal(t, BusyDrop(ctx, gate, func() { dropped = true }, panics), context.Canceled) })
		})
		until(func() bool { return Live() > before })
		other := start(func() error { return Pass(background, gate) })
		reached(gate, 1)
		cancel()
		if value := result(); panics {
			isPanic(value, "in a destructor")
		} else {
			equal(t, value, nil)
		}
		equal(t, list(dropped, other()), list(true, nil))
	}
}

func TestStacksMoveUnderPendingCalls(t *testing.T) {
	gate := begin(t)
	calls := []func() []any{
		func() []any {
			bytes, array := [2]byte{1, 2}, [4]byte{3, 4, 5, 6}
			text := string([]byte{'h', 'i', bytes[0] + '0'})
			return list(Join(background, gate, text, bytes[:], &array, []string{"x", text}))
		},
		func() []any {
			bytes := [2]byte{'o', 'k'}
			return list(Retag(background, gate, Tag{string(bytes[:]), 1}))
		},
		func() []any { return list(Flat(background, gate)) },
		func() []any { return list(Point{20, 22}.Sum(background, gate)) },
		func() []any {
			// The input overlaps the output, so the future borrows a copy.
			buffer := [4]byte{1, 2, 3, 4}
			err := Reverse(background, gate, buffer[:], buffer[:])
			return list(buffer, err)
		},
	}
	want := [][]any{
		{`hi1 [1, 2] [3, 4, 5, 6] ["x", "hi1"]`, nil},
		{Tag{"ok", 2}, nil},
		{Point{1, 2}, [64]byte([]byte(strings.Repeat("\x07", 64))), nil},
		{int32(42), nil},
		{[4]byte{4, 3, 2, 1}, nil},
	}
	// The first round takes the slow path, and the second the stubs.
	for range 2 {
		var results []func() []any
		for _, call := range calls {
			results = append(results, start(func() []any { growStack(200); return call() }))
		}
		reached(gate, len(calls))
		churn()
		Open(gate, len(calls))
		for i, result := range results {
			equal(t, result(), want[i])
		}
	}
}

func TestFutureThatIsNotSendStaysOnItsThread(t *testing.T) {
	gate := begin(t)
	ctx, cancel := context.WithCancel(background)
	var results []func() []any
	for range 8 {
		results = append(results, start(func() []any { return list(Stay(t.Context(), gate)) }))
	}
	cancelled := start(func() []any { return list(Stay(ctx, gate)) })
	reached(gate, 9)
	cancel()
	equal(t, cancelled(), list(false, context.Canceled))
	Open(gate, 8)
	for _, result := range results {
		equal(t, result(), list(true, nil))
	}
}

func TestPendingCallsHoldNoThreadOrStackAndLeakNothing(t *testing.T) {
	const calls = 2000
	gate := begin(t)
	var before, during, after rustgo.MemStats
	rustgo.ReadMemStats(&before)
	threads := pprof.Lookup("threadcreate").Count()
	ctx, cancel := context.WithCancel(background)
	var group sync.WaitGroup
	for i := range calls {
		group.Add(1)
		go func() {
			defer group.Done()
			if _, err := Join(ctx, gate, "text", nil, new([4]byte), []string{"a"}); err != nil && err != context.Canceled {
				t.Error(err)
			}
		}()
		// One at a time, since a call that waits for the gate's mutex does hold a stack.
		for Waiting(gate) <= i {
			runtime.Gosched()
		}
	}
	rustgo.ReadMemStats(&during)
	if grown := pprof.Lookup("threadcreate").Count() - threads; grown > 50+runtime.GOMAXPROCS(0) {
		t.Errorf("%d more threads", grown)
	}
	if stacks := Stacks(gate); stacks > calls/4 {
		t.Errorf("%d Rust stacks", stacks)
	}
	Open(gate, calls/2)
	cancel()
	group.Wait()
	Remove(gate)
	rustgo.ReadMemStats(&after)
	if usesCgo {
		return
	}
	if held, left := int64(during.HeapAlloc-before.HeapAlloc), int64(after.HeapAlloc-before.HeapAlloc); left > held/8 {
		t.Errorf("%d of %d bytes are still in use", left, held)
	}
}
