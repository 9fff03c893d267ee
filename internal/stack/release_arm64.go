//go:build linux || darwin || windows || freebsd

package stack

// Release gives up a stack whose Busy the caller set. It needs no P, so it may
// come before ExitSyscall.
//
//go:nosplit
//go:norace
func (s *Stack) Release() { release(s) }

// release is assembly because a race build turns sync/atomic into calls to the
// race detector, which must not run inside a syscall state.
//
//go:noescape
func release(s *Stack)
