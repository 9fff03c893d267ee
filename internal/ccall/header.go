//go:build (linux || darwin || windows) && (amd64 || arm64)

package ccall

import (
	"unsafe"

	"github.com/rustgo/rustgo/internal/stack"
)

// Offsets in a stack's header, which assembly can only get as constants of this package.
// GoBP stays 0, which ends the chain of frame pointers after a fault and saves a store.
//
//lint:ignore U1000 used from assembly
const (
	headerBlocking = unsafe.Offsetof(stack.Stack{}.Blocking)
	headerSP       = unsafe.Offsetof(stack.Stack{}.GoSP)
	headerPC       = unsafe.Offsetof(stack.Stack{}.GoPC)
	headerG        = unsafe.Offsetof(stack.Stack{}.G)
	headerTEB      = unsafe.Offsetof(stack.Stack{}.TEB)
)
