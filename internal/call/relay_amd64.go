//go:build linux || darwin || windows || freebsd

package call

import (
	"github.com/rustgo/rustgo/internal/foreign"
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

func init() {
	answerFunc = func(c *call, s *stack.Stack) bool {
		r := (*services.Request)(foreign.Pointer(s.Request))
		return r.Service == services.Callback && !c.callback(s, r)
	}
}
