//go:build linux || darwin || windows || freebsd

package call

import (
	"runtime"

	"github.com/rustgo/rustgo/internal/foreign"
	"github.com/rustgo/rustgo/internal/goruntime"
	"github.com/rustgo/rustgo/internal/numbers"
	"github.com/rustgo/rustgo/internal/preempt"
	"github.com/rustgo/rustgo/internal/services"
	"github.com/rustgo/rustgo/internal/stack"
)

const hasRelay = true

// relay answers callbacks and resumes Rust, without blocking, until the shim has
// returned or wants another service.
//
//go:noescape
func relay(c *call, s *stack.Stack)

// answerFunc serves the request if it is a callback, and reports whether Rust is to resume.
//
//lint:ignore U1000 used by assembly
var answerFunc func(c *call, s *stack.Stack) bool

func init() { answerFunc = answer }

// answer cannot be preempted after its last call, so the P that it notes is the one that Rust has.
//
//go:nosplit
func answer(c *call, s *stack.Stack) bool {
	r := (*services.Request)(foreign.Pointer(s.Request))
	resume := r.Service == numbers.ServiceCallback && !c.callback(s, r)
	if runtime.GOOS == "windows" && c.entry.loops {
		// The watcher may have fallen asleep meanwhile.
		preempt.Ready()
	}
	goruntime.NoteProcessor()
	return resume
}
