//go:build amd64 && (linux || darwin || windows || freebsd)

//lint:file-ignore U1000 assembly uses what Go does not

package call

import (
	"unsafe"

	"github.com/rustgo/rustgo/internal/codec"
	"github.com/rustgo/rustgo/internal/numbers"
	"github.com/rustgo/rustgo/internal/services/kernel"
	"github.com/rustgo/rustgo/internal/stack"
)

const hasRelay = true

// relay answers call-outs and resumes Rust, until the shim has returned or must block. In that case
// the last request has its answer. It needs the profiler's mark, and the room of makeRoom.
//
//go:noescape
func relay(c *call, s *stack.Stack)

// answerFunc lets assembly call answer with arguments in registers.
var answerFunc func(c *call, s *stack.Stack) bool

// These do the same for choose and mayGoOn.
var chooseFunc, mayGoOnFunc = choose, (*call).mayGoOn

func init() { answerFunc = (*call).answer }

// choose returns the handler of a system service after its arguments, so that relay can call it with
// no frame in between: after a system call the CPU mispredicts every return. It is nil if answer has more to do.
func choose(c *call, r *kernel.Request) (kernel.Guest, *kernel.Request, kernel.Handler) {
	if c.panics != nil || r.Service == numbers.ServiceSpawn {
		return nil, nil, nil
	}
	c.shortcut = codec.Shortcut{}
	return guest{c.entry.image}, r, kernel.HandlerOf(r)
}

// These make layouts known to assembly.
type (
	request  kernel.Request
	shortcut codec.Shortcut
)

const (
	serviceCallback, firstSystemService = numbers.ServiceCallback, numbers.FirstSystemService

	// The last words of a stack's header hold a copy of the call's shortcut, which is then one load nearer.
	shortcutCopy = unsafe.Offsetof(stack.Stack{}.Words) + unsafe.Sizeof(stack.Stack{}.Words) - unsafe.Sizeof(shortcut{})

	frameHandle = unsafe.Offsetof(request{}.Args) + codec.FrameHandle
	frameOp     = unsafe.Offsetof(request{}.Args) + codec.FrameOp
	frameWord   = unsafe.Offsetof(request{}.Args) + codec.FrameWord
	frameHeld   = unsafe.Offsetof(request{}.Args) + codec.FrameHeld
)

// relay knows a call by an operation whose low byte is 0.
var _ = [1]int{}[numbers.CallbackCall]
