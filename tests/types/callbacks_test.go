package types

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

var errMine = errors.New("my error")

func TestFuncs(t *testing.T) {
	equal(t, SumOver(4, func(i uint64) uint64 { return SumOver(i, func(j uint64) uint64 { return Add(j, 1) }) }), 10)
	equal(t, SumOnThreads(4, func(i uint64) uint64 { return i }), 600)

	bytes, text, answer := Edit(func(b []byte, s *string) bool { b[1], *s = 9, *s+"b"; return true })
	equal(t, list(bytes, text, answer), list([]byte{1, 9, 3}, "ab", true))

	var log strings.Builder
	double := func(x int32) int32 { return 2 * x }
	equal(t, list(Apply(1, nil, nil, nil), Apply(1, double, []func(int32) int32{double, double}, &log)), list(int32(1), int32(8)))
	equal(t, log.String(), "8")
	refuses(t, "term", "nil", func() { SumOver(1, nil) })
	refuses(t, "rest", "nil", func() { Apply(1, nil, []func(int32) int32{double, nil}, nil) })
}

func TestGoOwnsWhatACallbackIsGiven(t *testing.T) {
	long := strings.Repeat("z", 5000)
	var kept []any
	got := MapWords("a bc "+long, func(s string, b []byte) string {
		kept = append(kept, s, b)
		runtime.GC()
		return s + s
	})
	equal(t, got, []string{"aa", "bcbc", long + long})
	equal(t, kept, list("a", []byte("a"), "bc", []byte("bc"), long, []byte(long)))
}

func TestCallbackResults(t *testing.T) {
	ask := func(words []string, ok bool, err error) (string, error) {
		return Ask(func(s Shape) (Point, []string, bool, error) { return s.(ShapePolygon).F0[0], words, ok, err })
	}
	equal(t, list(ask([]string{"a"}, true, nil)), list(`Some((Point { x: 1.0, y: 2.0 }, ["a"]))`, nil))
	equal(t, list(ask([]string{"\xff"}, false, nil)), list("None", nil))
	if _, err := ask([]string{"\xff"}, true, errMine); err != errMine {
		t.Errorf("got %#v, want the callback's own error", err)
	}
	_, err := ask([]string{"\xff"}, true, nil)
	isRefusal(t, err, "answer", "in its result: [0]: invalid UTF-8")
	refuses(t, "change", "in its result: invalid UTF-8", func() { MapWords("a", func(string, []byte) string { return "\xff" }) })
}

func TestCallbacksInWords(t *testing.T) {
	pick := func(c Color, offset int, err error) (int, uint8, error) {
		return Pick(
			func(f float32, b bool, r rune) Color {
				equal(t, list(f, b, r), list(float32(1.5), true, 'é'))
				return c
			},
			func(c Color) (int, error) { return int(c) + offset, err },
			func(a, b, c, d uint8) uint8 { return a*b + c*d },
		)
	}
	equal(t, list(pick(ColorBlue, 1, nil)), list(7, uint8(14), nil))
	equal(t, list(pick(ColorBlue, -7, errMine)), list(0, uint8(0), errMine))
	_, _, err := pick(ColorBlue, -7, nil)
	isRefusal(t, err, "size", "in its result: -1 is negative")
	refuses(t, "color", "in its result: 1 is not a value", func() { _, _, _ = pick(1, 0, nil) })
}

func TestObjectsThroughCallbacks(t *testing.T) {
	var given *Counter
	other := NewCounter(7)
	equal(t, Trade(func(c *Counter) *Counter { given = c; return other }), 7)
	equal(t, given.Get(), 1)
	refuses(t, "exchange", "closed", func() { Trade(func(*Counter) *Counter { return other }) })
	refuses(t, "exchange", "nil", func() { Trade(func(*Counter) *Counter { return nil }) })
	given.Inspect(func() { refuses(t, "exchange", "in use", func() { Trade(func(*Counter) *Counter { return given }) }) })

	// Rust waits until the object is free.
	inside := make(chan struct{})
	go given.Inspect(func() { close(inside); time.Sleep(10 * time.Millisecond) })
	<-inside
	equal(t, Trade(func(*Counter) *Counter { return given }), 1)
}

func TestErrorsComeBack(t *testing.T) {
	step := func() error { return fmt.Errorf("wrapped: %w", errMine) }
	for how, want := range [][]any{{"step failed", true}, {"step: wrapped: my error", true}, {"something else", false}} {
		err := FailAfter(uint8(how), step)
		equal(t, list(err.Error(), errors.Is(err, errMine)), want)
	}
	equal(t, FailAfter(0, func() error { return nil }), nil)
}

func TestTheStackMovesUnderABorrow(t *testing.T) {
	onNewStack(func() {
		var values [4]uint64
		Fill(&values, func(i int) uint64 {
			growStack(500 << i)
			runtime.GC()
			return uint64(i + 1)
		})
		equal(t, values, [4]uint64{1, 2, 3, 4})
	})
}

// iter.Pull stops the program if a callback's goroutine is locked to its thread.
func TestCallbacksMaySwitchCoroutines(t *testing.T) {
	next, stop := iter.Pull(func(yield func(uint64) bool) {
		SumOver(4, func(i uint64) uint64 { yield(i); return 0 })
	})
	defer stop()
	equal(t, SumOver(3, func(uint64) uint64 { i, _ := next(); return 10 + i }), 33)
}

func TestAGoPanicUnwindsRust(t *testing.T) {
	before := GuardsDropped()
	nested := func(uint64) uint64 { return SumOver(1, func(uint64) uint64 { panic(errMine) }) }
	if got := recovered(func() { SumOver(1, nested) }); got != errMine {
		t.Errorf("recovered %v", got)
	}
	equal(t, GuardsDropped()-before, 2)
	equal(t, recovered(func() { SumOnThreads(2, func(uint64) uint64 { panic(7) }) }), any(7))
	equal(t, list(Survives(func() { panic(1) }), Survives(func() {})), list(false, true))
}

func TestGoexitUnwindsRust(t *testing.T) {
	before := GuardsDropped()
	onNewStack(func() {
		SumOver(1, func(uint64) uint64 { runtime.Goexit(); return 0 })
		t.Error("the call returned")
	})
	equal(t, GuardsDropped()-before, 1)
}

func TestASecondPanicInADestructorDoesNotAbort(t *testing.T) {
	count := 0
	fail := func() { count++; panic(count) }
	equal(t, recovered(func() { CallTwice(fail, writerFunc(func([]byte) (int, error) { fail(); return 0, nil })) }), any(1))
	equal(t, count, 3)
}

// Recovering that last panic does not end the Goexit.
func TestGoexitAndAPanicInADestructorStillUnwindRust(t *testing.T) {
	count, ended := 0, false
	fail := func() {
		if count++; count == 1 {
			panic(errMine)
		}
		defer panic("while exiting")
		runtime.Goexit()
	}
	onNewStack(func() {
		recovered(func() { CallTwice(fail, writerFunc(func(p []byte) (int, error) { ended = true; return len(p), nil })) })
	})
	equal(t, ended, true)
}

// tracked returns a filter, and a flag that is set once Go has collected it.
func tracked() (func(string) (string, error), *atomic.Bool) {
	state, collected := new([64]byte), new(atomic.Bool)
	runtime.AddCleanup(state, func(flag *atomic.Bool) { flag.Store(true) }, collected)
	return func(s string) (string, error) { state[0]++; return strings.ToUpper(s), nil }, collected
}

func TestKeptCallbacks(t *testing.T) {
	var output strings.Builder
	e := NewEngine(&output)
	filter, collected := tracked()
	e.AddFilter("up", filter)
	runtime.GC()
	onNewStack(func() { equal(t, e.Render("up", string([]byte{'a', 'b'})), nil) })
	equal(t, list(output.String(), collected.Load()), list("AB", false))

	// Replacing the filter drops it.
	e.AddFilter("up", func(string) (string, error) { return "", errMine })
	eventually(collected.Load)
	for range 2 {
		equal(t, errors.Is(e.Render("up", ""), errMine), true)
	}

	// A refused call keeps nothing.
	filter, collected = tracked()
	refuses(t, "name", "UTF-8", func() { e.AddFilter("\xff", filter) })
	filter = nil
	eventually(collected.Load)

	// The collector drops what an object keeps, and does not call close.
	filter, collected = tracked()
	e.AddFilter("up", filter)
	eventually(collected.Load)
	equal(t, output.String(), "AB")
}

func TestContexts(t *testing.T) {
	equal(t, list(ContextState(context.Background())), list(false, (*uint64)(nil)))
	refuses(t, "ctx", "nil", func() { ContextState(*new(context.Context)) })

	ctx, cancel := context.WithTimeout(context.Background(), time.Hour)
	cancelled, left := ContextState(ctx)
	equal(t, list(cancelled, *left > 3000 && *left <= 3600), list(false, true))
	equal(t, Spin(ctx, cancel), context.Canceled)
	cancelled, _ = ContextState(ctx)
	equal(t, cancelled, true)

	// Rust spins while Go's timer needs the only processor.
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	ctx, cancel = context.WithTimeout(context.Background(), 10*time.Millisecond)
	defer cancel()
	equal(t, Spin(ctx, func() {}), context.DeadlineExceeded)
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }
