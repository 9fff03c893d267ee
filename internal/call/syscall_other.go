//go:build !(windows && (amd64 || arm64))

package call

import "github.com/rustgo/rustgo/internal/stack"

// Only Windows ever needs the runtime to make the call.

//go:nosplit
func needsSyscall() bool { return false }

func (*call) advanceInSyscall(*stack.Stack, uintptr) {}
