//go:build amd64 || arm64

package preempt

import (
	"runtime"
	"sync/atomic"
	"unsafe"

	"github.com/rustgo/rustgo/internal/foreign"
	"github.com/rustgo/rustgo/internal/goruntime"
	"github.com/rustgo/rustgo/internal/stack"
)

// A detour is what a signal is on Unix. The watcher saves a thread's registers and sends it to
// a routine, which enters the system call and then spins until the watcher puts them back.
type detour struct {
	call call
	// bounds are the thread's own stack bounds if C has replaced them, and else zeros.
	bounds [3]uintptr
	// teb is what the routine puts back in the thread's environment block: the bounds and the last error.
	teb [4]uintptr
	// vectors is where it saves the vector registers, on amd64.
	vectors uintptr
	done    uint32
}

// The watcher leads one detour at a time.
var (
	current detour
	// room holds the vector registers and two CONTEXTs, aligned to 64 bytes.
	room [vectorsSize + 2*contextSize + 64]byte

	detourAddress uintptr
)

const vectorsSize, contextSize = 4096, 1280

// A context is the address of a CONTEXT.
type context uintptr

// contextLayout gives the offsets in a CONTEXT, and the flags for the registers that the routine does not save.
var contextLayout = func() (l struct{ flags, pc, sp, fp, lr, registers uintptr }) {
	if runtime.GOARCH == "amd64" {
		l.flags, l.pc, l.sp, l.fp, l.registers = 48, 248, 152, 160, 0x100003
	} else {
		l.flags, l.pc, l.sp, l.fp, l.lr, l.registers = 0, 264, 256, 240, 248, 0x400007
	}
	return l
}()

//go:nosplit
//go:norace
func (c context) word(offset uintptr) *uintptr {
	return (*uintptr)(foreign.Pointer(uintptr(c) + offset))
}

// exchange calls GetThreadContext or SetThreadContext, and returns the flags, or 0 on failure.
//
//go:nosplit
//go:norace
func (c context) exchange(function, thread uintptr, request uint32) uint32 {
	flags := (*uint32)(foreign.Pointer(uintptr(c) + contextLayout.flags))
	*flags = uint32(contextLayout.registers) | request
	if uint32(system(function, thread, uintptr(c), 0, 0, 0, 0)) == 0 {
		return 0
	}
	return *flags
}

// interrupt makes the thread's call give way, if it can at this point. The handle may be
// stale, which call.find would notice.
//
//go:nosplit
//go:norace
func interrupt(thread uintptr, g goruntime.G) {
	current.vectors = (uintptr(unsafe.Pointer(&room)) + 63) &^ 63
	saved := context(current.vectors + vectorsSize)
	// ExitProcess takes this lock before it ends other threads. So it cannot
	// end this one while its caller is suspended, which would be for ever.
	system(windows.lockProcess, 0, 0, 0, 0, 0, 0)
	sent := false
	if int32(system(windows.suspend, thread, 0, 0, 0, 0, 0)) >= 0 {
		sent = send(thread, g, saved)
		system(windows.resume, thread, 0, 0, 0, 0, 0)
	}
	system(windows.unlockProcess, 0, 0, 0, 0, 0, 0)
	if !sent {
		return
	}
	for tries := 0; atomic.LoadUint32(&current.done) == 0; tries++ {
		if system(windows.yield, 0, 0, 0, 0, 0, 0); tries >= 100 {
			tick()
		}
	}
	system(windows.suspend, thread, 0, 0, 0, 0, 0)
	// Only reading the registers waits until the thread has stopped.
	(saved + contextSize).exchange(windows.getContext, thread, 0)
	saved.exchange(windows.setContext, thread, 0)
	system(windows.resume, thread, 0, 0, 0, 0, 0)
}

// send saves the registers of a suspended thread, and points it at the routine if its call can give way.
//
//go:nosplit
//go:norace
func send(thread uintptr, g goruntime.G, saved context) bool {
	const reportState, inKernelService = 0x40000000, 0x10000000
	flags := saved.exchange(windows.getContext, thread, reportState)
	pc := saved.word(contextLayout.pc)
	r := stack.Registers{PC: *pc, SP: *saved.word(contextLayout.sp), FP: *saved.word(contextLayout.fp), LR: *saved.word(contextLayout.lr), G: uintptr(g)}
	c := &current.call
	// A thread in the kernel would not start until it came back, and then with its registers changed.
	if flags == 0 || flags&inKernelService != 0 || windows.gateway <= r.PC && r.PC < windows.gatewayEnd || !c.find(&r) {
		return false
	}
	current.bounds, current.done = [3]uintptr{}, 0
	if (*Way)(foreign.Pointer(c.way)).Kind == C {
		current.bounds = (*stack.Stack)(foreign.Pointer(c.stack)).TEB
	} else if !stack.InCode(r.PC) {
		// The host's functions change the thread's stack limit.
		return false
	}
	*pc = detourAddress
	flags = saved.exchange(windows.setContext, thread, 0)
	*pc = r.PC
	return flags != 0
}
