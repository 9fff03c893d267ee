//go:build (linux || darwin || windows) && (amd64 || arm64)

package ccall

import (
	"unsafe"

	"github.com/rustgo/rustgo/internal/stack"
)

// Offsets in a stack's header, which assembly can only get as constants of this package.
//
//lint:ignore U1000 used from assembly
const (
	headerSP  = unsafe.Offsetof(stack.Stack{}.GoSP)
	headerBP  = unsafe.Offsetof(stack.Stack{}.GoBP)
	headerPC  = unsafe.Offsetof(stack.Stack{}.GoPC)
	headerG   = unsafe.Offsetof(stack.Stack{}.G)
	headerTEB = unsafe.Offsetof(stack.Stack{}.TEB)
)
