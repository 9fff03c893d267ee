//go:build amd64 || arm64

package foreigntest

//lint:file-ignore U1000 used by assembly

import (
	"syscall"
	"unsafe"

	"github.com/rustgo/rustgo/internal/stack"
)

// fromWindows is the address of switch(stack, function, argument), in Windows'
// own convention. It describes the stack in the TEB, as a caller of C must.
var fromWindows uintptr

// For the assembly.
const (
	teb   = unsafe.Offsetof(stack.Stack{}.TEB)
	limit = unsafe.Offsetof(stack.Stack{}.Limit)
	top   = stack.HeaderOffset
)

// CallThroughSyscall runs a function in the way that needs no Layout.
func CallThroughSyscall(p *stack.Pool, function, argument uintptr) uintptr {
	s := p.Acquire()
	defer s.Release()
	s.Blocking = stack.InSyscallN
	result, _, _ := syscall.SyscallN(fromWindows, uintptr(unsafe.Pointer(s)), function, argument)
	s.Blocking, s.TEB[0] = 0, 0
	return result
}
