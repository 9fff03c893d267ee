//go:build (linux || darwin || windows || freebsd) && (amd64 || arm64)

package call

import (
	"runtime"
	"syscall"

	"github.com/rustgo/rustgo/internal/goruntime"
	"github.com/rustgo/rustgo/internal/preempt"
	"github.com/rustgo/rustgo/internal/stack"
)

// routines holds the addresses of the assembly that stubs and images jump to.
var routines struct{ slow, finish, late, pause, rejoin, seat uintptr }

// These are offsets in the runtime's m, for assembly. When markOffset is 0 no
// call leaves a mark for the profiler, and no stub is used.
//
//lint:ignore U1000 used by assembly
var markOffset, cgoOffset, libcallOffset = profilerOffsets()

func profilerOffsets() (mark, cgo, libcall uintptr) {
	layout := &goruntime.Layout
	// Without a mark a sample shows the Rust line rather than the Go callers.
	// Windows' profiler cannot do without.
	profile, _ := syscall.Getenv("RUSTGO_PROFILE")
	if !layout.OK || profile == "rust" && runtime.GOOS != "windows" {
		return 0, 0, 0
	}
	return layout.Mark, layout.Cgo, layout.Libcall
}

// switchTo runs Rust on s, which the caller owns, until it returns or calls out.
// It starts shim with the words at s.ForeignSP or, if shim is 0, resumes.
//
//go:noescape
func switchTo(s *stack.Stack, shim uintptr)

// makeRoom grows the goroutine's stack, if need be, so that a call can give way below the nosplit
// frames that lead to switchTo. The collector never shrinks a stack so far that this room is lost.
func makeRoom()

// stackHeader makes the header's offsets known to assembly.
//
//lint:ignore U1000 used by assembly
type stackHeader stack.Stack

//lint:ignore U1000 used by assembly
const headerOffset, gaveWay, gaveWayInStub = stack.HeaderOffset, stack.GaveWay, stack.GaveWayInStub

//lint:ignore U1000 used by assembly
var regain = preempt.Regain()
