package preempt

import (
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/rustgo/rustgo/internal/goruntime"
)

// started reports whether this process can interrupt its calls. The race detector
// cannot be entered from there, and any coverage counter would do so.
var started = sync.OnceValue(func() bool {
	running.Store(goruntime.Layout.Locks != 0 && !goruntime.Race && start())
	return running.Load()
})

// running is the answer of started once it has one, and takes no call to read.
var running atomic.Bool

// Ready reports whether a call that starts now will give way. If not, one that may
// be long must block from the start.
func Ready() bool { return (running.Load() || started()) && attend() }

// A Switch is a word that sends calls to a fast path on which they may be long. It is
// turned off when nothing would interrupt them, so that the next call asks [Ready].
type Switch struct {
	word *uintptr
	off  uintptr
	next *Switch
}

// switches heads the list of all. Entries are only ever put in front.
var switches unsafe.Pointer

// NewSwitch returns the switch for a word that lives as long as the process.
func NewSwitch(word *uintptr, off uintptr) *Switch {
	s := &Switch{word: word, off: off}
	for {
		s.next = (*Switch)(atomic.LoadPointer(&switches))
		if atomic.CompareAndSwapPointer(&switches, unsafe.Pointer(s.next), unsafe.Pointer(s)) {
			return s
		}
	}
}

// Confirm follows an atomic store that has turned the switch on, after [Ready] allowed it.
// Whoever turns all switches off changes that answer first, so one of us sees the other.
func (s *Switch) Confirm() {
	if !Ready() {
		atomic.StoreUintptr(s.word, s.off)
	}
}

//lint:ignore U1000 unused where there is no assembly
//go:nosplit
//go:norace
func turnAllOff() {
	for s := (*Switch)(atomic.LoadPointer(&switches)); s != nil; s = s.next {
		atomic.StoreUintptr(s.word, s.off)
	}
}
