package rt

import (
	"runtime"
	"sync"
)

// An unwinding is a Go panic, or a runtime.Goexit if value is nil, on its way
// through Rust frames. Rust carries a token for it, perhaps to another thread.
type unwinding struct{ value any }

var tokens struct {
	sync.Mutex
	last    uint64
	pending map[uint64]unwinding
}

func newToken(cause unwinding) uint64 {
	tokens.Lock()
	defer tokens.Unlock()
	if tokens.pending == nil {
		tokens.pending = map[uint64]unwinding{}
	}
	tokens.last++
	tokens.pending[tokens.last] = cause
	return tokens.last
}

func takeToken(token uint64) unwinding {
	tokens.Lock()
	defer tokens.Unlock()
	cause := tokens.pending[token]
	delete(tokens.pending, token)
	return cause
}

// carryOn goes on unwinding in Go.
func (u unwinding) carryOn() {
	if u.value == nil {
		runtime.Goexit()
	}
	panic(u.value)
}
