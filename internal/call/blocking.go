package call

import (
	"github.com/rustgo/rustgo/internal/goruntime"
	"github.com/rustgo/rustgo/internal/stack"
)

// blockingStub is the address of the stub that blocking entries share, where
// there is assembly for one, and else 0.
var blockingStub uintptr

// useBlockingStub gives the entry that stub if its words fit.
func (e *Entry) useBlockingStub() {
	if e.words > 6 || e.spec.Results > 1 {
		return
	}
	for _, b := range e.buffers {
		e.pointerWords |= 1 << b.word
	}
	e.stub = blockingStub
}

// These let the stub call the runtime with no wrapper in between.
//
//lint:ignore U1000 used by assembly
var enterSyscallFunc, exitSyscallFunc = goruntime.EnterSyscall, goruntime.ExitSyscall

//lint:ignore U1000 used by assembly
const stackSlots = stack.Slots
