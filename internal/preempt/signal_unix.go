//go:build (linux || darwin || freebsd) && (amd64 || arm64)

package preempt

import (
	"runtime"
	"sync/atomic"

	"github.com/rustgo/rustgo/internal/stack"
)

// The runtime signals a thread that has run for 10 ms, or that the collector waits for, until it
// yields. A signal that lands where the call cannot give way is therefore no loss.

// displaced is set for good once the handler is not the first, or the signal is ignored.
var displaced atomic.Bool

func start() bool {
	if !stack.Intercept(interrupted) {
		return false
	}
	checkAfterCollection()
	return true
}

func attend() bool { return !displaced.Load() }

func checkAfterCollection() {
	runtime.SetFinalizer(new(*byte), func(**byte) {
		if stack.Intercepting() {
			checkAfterCollection()
			return
		}
		displaced.Store(true)
		turnAllOff()
	})
}

// interrupted may call the runtime from a signal handler, because what it has interrupted is
// foreign code, which holds none of the runtime's locks. The kernel restores every register.
//
//go:nosplit
//go:norace
func interrupted(r *stack.Registers) {
	var c call
	if c.find(r) {
		divert(&c)
	}
}

// divert enters a system call for c, on its goroutine's stack, and comes back.
//
//go:noescape
func divert(c *call)
