//go:build (linux || darwin || windows || freebsd) && (amd64 || arm64)

package stack

import (
	"slices"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/rustgo/rustgo/internal/goruntime"
)

// markOffset and libcallOffset are goruntime.Layout's Mark and Libcall, for
// assembly. They are 0 when unknown.
//
//lint:ignore U1000 used by assembly
var markOffset, libcallOffset uintptr

var catching sync.Once

// catchFaults puts the fault handler in front of Go's.
func catchFaults() {
	catching.Do(func() {
		markOffset, libcallOffset = goruntime.Layout.Mark, goruntime.Layout.Libcall
		installHandler()
	})
}

// handlerAddress is the address of the assembly that the OS calls.
var handlerAddress uintptr

// exitSyscall lets assembly leave a blocking call's system call before any Go code runs.
//
//lint:ignore U1000 used by assembly
var exitSyscall = goruntime.ExitSyscall

// ExplainAddress returns more lines for the report of a fault at address, or "". An init function may replace it.
var ExplainAddress = func(address uintptr) string { return "" }

// report is where a fault in foreign code resumes, as though the routine that
// left Go had called it, with the mark cleared. s is nil after a direct call.
//
//lint:ignore U1000 called from assembly
func report(cause, address, pc, sp uintptr, s *Stack) {
	if s == nil || sp >= s.Limit && (address < s.guard || address >= s.Limit) {
		Fatal(causeText(cause, address) + " in " + place(pc) + ExplainAddress(address))
	}
	message := "stack overflow in " + place(pc) + ": the call needs more than its " + sizeText(s.Top()-s.Limit) + " of stack"
	for _, p := range allPools() {
		p.mu.Lock()
		if p.Advice != "" && slices.Contains(p.all, s) {
			if p.wish > s.Top()-s.Limit {
				message += "\nThe stacker crate has asked for a stack of " + sizeText(p.wish) + ", but every stack has the same size."
			}
			message += "\n" + p.Advice
		}
		p.mu.Unlock()
	}
	Fatal(message)
}

// place names the function at pc as well as it can.
func place(pc uintptr) string {
	name := "foreign code"
	for c := (*code)(atomic.LoadPointer(&codes)); c != nil; c = c.next {
		if c.start <= pc && pc < c.end && c.describe != nil {
			if text := c.describe(pc); text != "" {
				name = text
			}
			break
		}
	}
	return name + " (pc=" + hex(pc) + ")"
}

func hex(n uintptr) string { return "0x" + strconv.FormatUint(uint64(n), 16) }

// claimFree sets Busy on the current P's stack and returns it if it was free,
// and otherwise returns nil.
//
//go:noescape
func claimFree(p *Pool) *Stack
