package futures

import (
	"context"
	"errors"
	"os"
	"reflect"
	"runtime"
	"runtime/pprof"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rustgo/rustgo"
)

// usesCgo is set where these tests run with the cgo backend.
var usesCgo bool

var background = context.Background()

var gates atomic.Uint32

// begin returns a new gate. It stops the program if the test hangs, and checks that nothing stays live.
func begin(t *testing.T) (gate uint32) {
	timer := time.AfterFunc(200*time.Second, func() {
		_ = pprof.Lookup("goroutine").WriteTo(os.Stderr, 1)
		panic(t.Name() + " hangs")
	})
	gate, before := gates.Add(1), Live()
	t.Cleanup(func() {
		timer.Stop()
		Remove(gate)
		equal(t, Live(), before)
	})
	return gate
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %#v, want %#v", got, want)
	}
}

func list(values ...any) []any { return values }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// start runs f on a new goroutine, and returns a func that waits for its result.
func start[T any](f func() T) func() T {
	result := make(chan T, 1)
	go func() { result <- f() }()
	return func() T { return <-result }
}

func until(done func() bool) {
	for !done() {
		time.Sleep(100 * time.Microsecond)
	}
}

// reached returns once so many futures have waited at the gate.
func reached(gate uint32, count int) { until(func() bool { return Waiting(gate) >= count }) }

// recovered returns what f panics with.
func recovered(f func()) (value any) {
	defer func() { value = recover() }()
	f()
	return nil
}

func isRefusal(t *testing.T, err error, argument string) {
	t.Helper()
	if refusal := new(rustgo.ArgumentError); !errors.As(err, &refusal) || refusal.Argument != argument {
		t.Errorf("got %v, want a refusal of %s", err, argument)
	}
}

func ended() context.Context {
	ctx, cancel := context.WithCancel(background)
	cancel()
	return ctx
}

// growStack uses about a kilobyte of stack for each level, so that collections will shrink it.
//
//go:noinline
func growStack(levels int) byte {
	var frame [1024]byte
	if levels > 0 {
		frame[levels%len(frame)] = growStack(levels - 1)
	}
	return frame[0]
}

// churn moves the stacks of parked goroutines, and overwrites what nothing keeps alive.
func churn() {
	for range 4 {
		runtime.GC()
		start(func() byte { return growStack(300) })()
		for size := range 2000 {
			junk = make([]byte, size%64)
			for i := range junk {
				junk[i] = 0xee
			}
		}
	}
}

var junk []byte
