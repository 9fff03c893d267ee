//go:build (linux || darwin || freebsd) && (amd64 || arm64)

package preempt

import (
	"runtime"
	"sync/atomic"
	"unsafe"

	"github.com/rustgo/rustgo/internal/goruntime"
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
	if !c.find(r) {
		return
	}
	// The runtime takes the signal stack to be free while it enters a system call. It erases that
	// if a secret has been there. On linux/arm64 reading the clock clears the word at its bottom,
	// where Go's handler will look for the goroutine if the call too was reading the clock.
	m, layout := c.g.Thread(), &goruntime.Layout
	var none [2]uintptr
	secret, bottom := (*bool)(unsafe.Pointer(&none[0])), &none[1]
	if layout.Secret != 0 {
		secret = (*bool)(unsafe.Pointer(m.Word(layout.Secret)))
	}
	if runtime.GOOS == "linux" && runtime.GOARCH == "arm64" && layout.Signal != 0 {
		bottom = goruntime.G(*m.Word(layout.Signal)).StackBottom()
	}
	wasSecret, wasAtBottom := *secret, *bottom
	*secret = false
	divert(&c)
	*secret, *bottom = wasSecret, wasAtBottom
}

// divert enters a system call for c, on its goroutine's stack, and comes back.
//
//go:noescape
func divert(c *call)
