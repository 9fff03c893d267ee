//go:build (linux || darwin || windows || freebsd) && (amd64 || arm64)

package preempt

import (
	"testing"

	"github.com/rustgo/rustgo/internal/goruntime"
	"github.com/rustgo/rustgo/internal/stack"
)

//go:noinline
//go:nosplit
//go:norace
func syscallBelowAFrame(i int) byte {
	var frame [stack.GaveWayFrame]byte
	frame[byte(i)] = 1
	goruntime.EnterSyscall()
	goruntime.ExitSyscall()
	return frame[byte(i+1)]
}

// The linker is the judge: it refuses nosplit code that could overrun what a stack check leaves.
// That is a test's job, since a program must link even with a Go that needs more.
func TestTheFrameFitsBelowTheGuard(t *testing.T) {
	if syscallBelowAFrame(len(t.Name())) != 0 {
		t.Error("the frame did not last")
	}
}
