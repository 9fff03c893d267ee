//go:build (linux || darwin || freebsd) && (amd64 || arm64)

package stack

import "syscall"

// interruptAddress is the address of the handler of SIGURG, and nextInterrupt that of Go's.
//
//lint:ignore U1000 used by assembly
var interruptAddress, nextInterrupt uintptr

// onInterrupt is what the handler calls.
//
//lint:ignore U1000 used by assembly
var onInterrupt func(*Registers)

// Intercept has f called first whenever the runtime signals a thread to preempt it, and reports
// whether it can. It may be called once.
//
// f runs on the signal stack of any thread, with all signals blocked and with no goroutine.
// It must be nosplit and free of write barriers.
func Intercept(f func(*Registers)) bool {
	var a action
	if !sigaction(syscall.SIGURG, nil, &a) || a.handler <= ignore {
		return false
	}
	onInterrupt, nextInterrupt = f, a.handler
	a.handler = interruptAddress
	a.flags |= onStack | withInfo
	// f may leave the signal stack, where a second signal would then overwrite its frames.
	a.blockAll()
	return sigaction(syscall.SIGURG, &a, nil)
}

// Intercepting reports whether that handler is still the first.
func Intercepting() bool {
	var a action
	return sigaction(syscall.SIGURG, nil, &a) && a.handler == interruptAddress
}
