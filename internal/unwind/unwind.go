// Package unwind follows panics on their way through Rust's frames, and prints those that
// never arrive in Go.
package unwind

import (
	"fmt"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
)

// A goPanic is a callback's panic, or its runtime.Goexit if value is nil. Rust carries a token
// for it, perhaps to another thread.
type goPanic struct {
	value   any
	callers []uintptr
	printed atomic.Bool
}

var tokens struct {
	sync.Mutex
	last    uint64
	pending map[uint64]*goPanic
}

// exiting is set in the token of a Goexit. An async call that catches one is not polled again.
const exiting = 1

// Token returns a token for a value that was recovered, which is nil for a Goexit. Call it from
// the deferred function, while the frames that panicked are still there.
func Token(value any) uint64 {
	const maxFrames = 64
	p := &goPanic{value: value, callers: make([]uintptr, maxFrames)}
	p.callers = p.callers[:runtime.Callers(3, p.callers)]

	tokens.Lock()
	defer tokens.Unlock()
	if tokens.pending == nil {
		tokens.pending = map[uint64]*goPanic{}
	}
	tokens.last++
	token := tokens.last << 1
	if value == nil {
		token |= exiting
	}
	tokens.pending[token] = p
	return token
}

func find(token uint64) *goPanic {
	tokens.Lock()
	defer tokens.Unlock()
	return tokens.pending[token]
}

func take(token uint64) *goPanic {
	tokens.Lock()
	defer tokens.Unlock()
	p := tokens.pending[token]
	delete(tokens.pending, token)
	return p
}

// IsExit reports whether a token is that of a Goexit.
func IsExit(token uint64) bool { return token&exiting != 0 }

// Print prints a token's panic now, and not again.
func Print(token uint64) { find(token).print() }

// Forget drops a token that Rust has caught, and prints its panic.
func Forget(token uint64) { take(token).print() }

// CarryOn goes on unwinding in Go.
func CarryOn(token uint64) {
	p := take(token)
	if p.value == nil {
		runtime.Goexit()
	}
	panic(p.value)
}

// print does so only once.
func (p *goPanic) print() {
	if p.value == nil || p.printed.Swap(true) {
		return
	}
	var text strings.Builder
	fmt.Fprintf(&text, "panic in a Go callback: %v\n", p.value)
	for frames, more := runtime.CallersFrames(p.callers), true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		fmt.Fprintf(&text, "%s\n\t%s:%d\n", frame.Function, frame.File, frame.Line)
	}
	printReport(text.String())
}
