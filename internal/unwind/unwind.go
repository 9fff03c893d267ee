// Package unwind keeps a Go panic, or a runtime.Goexit, while it passes through Rust's
// frames. Rust carries a token for it, perhaps to another thread.
package unwind

import (
	"runtime"
	"sync"
)

var tokens struct {
	sync.Mutex
	last    uint64
	pending map[uint64]any
}

// Token returns a token for a value that was recovered, which is nil for a Goexit.
func Token(value any) uint64 {
	tokens.Lock()
	defer tokens.Unlock()
	if tokens.pending == nil {
		tokens.pending = map[uint64]any{}
	}
	tokens.last++
	tokens.pending[tokens.last] = value
	return tokens.last
}

func take(token uint64) any {
	tokens.Lock()
	defer tokens.Unlock()
	value := tokens.pending[token]
	delete(tokens.pending, token)
	return value
}

// Forget drops a token that Rust has caught.
func Forget(token uint64) { take(token) }

// CarryOn goes on unwinding in Go.
func CarryOn(token uint64) {
	value := take(token)
	if value == nil {
		runtime.Goexit()
	}
	panic(value)
}
