package types

import (
	"errors"
	"reflect"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/rustgo/rustgo"
)

var sink any

// usesCgo is set where these tests run with the cgo backend.
var usesCgo bool

// goroutine returns the number of the running goroutine.
func goroutine() string {
	var heading [32]byte
	return strings.Fields(string(heading[:runtime.Stack(heading[:], false)]))[1]
}

// rustHeapInUse is a variable since the cgo backend's heap is the C library's.
var rustHeapInUse = func() int64 {
	var stats rustgo.MemStats
	rustgo.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %#v, want %#v", got, want)
	}
}

func list(values ...any) []any { return values }

func to[T any](v T) *T { return &v }

// recovered returns what f panics with.
func recovered(f func()) (value any) {
	defer func() { value = recover() }()
	f()
	return nil
}

// isRefusal checks that err refuses the argument for a reason that has the given words.
func isRefusal(t *testing.T, err error, argument, reason string) {
	t.Helper()
	refusal, ok := err.(*rustgo.ArgumentError)
	if !ok || refusal.Argument != argument || !strings.Contains(refusal.Err.Error(), reason) {
		t.Errorf("got %v, want a refusal of %s for %q", err, argument, reason)
	}
	if closed := reason == "closed"; errors.Is(err, rustgo.ErrClosed) != closed {
		t.Errorf("errors.Is(%v, ErrClosed) is not %v", err, closed)
	}
}

// refuses checks that f panics with such a refusal, and that Rust's function did not run.
func refuses(t *testing.T, argument, reason string, f func()) {
	t.Helper()
	before := Calls()
	err, _ := recovered(f).(error)
	isRefusal(t, err, argument, reason)
	if Calls() != before {
		t.Error("the refused call ran")
	}
}

// eventually collects garbage until done reports true. The test's timeout ends a failure.
func eventually(done func() bool) {
	for !done() {
		runtime.GC()
		time.Sleep(time.Millisecond)
	}
}

// growStack uses about a kilobyte of stack for each level, so that the stack moves.
//
//go:noinline
func growStack(levels int) byte {
	var frame [1024]byte
	if levels > 0 {
		frame[levels%len(frame)] = growStack(levels - 1)
	}
	return frame[0]
}

// onNewStack runs f on a goroutine whose stack is still small.
func onNewStack(f func()) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		f()
	}()
	<-done
}
