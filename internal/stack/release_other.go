//go:build !amd64

package stack

import "sync/atomic"

// Release gives up a stack whose Busy the caller set. It needs no P, so it may
// come before ExitSyscall.
//
//go:nosplit
//go:norace
func (s *Stack) Release() {
	// With go:norace this stays one instruction in a race build too.
	atomic.StoreUint32(&s.Busy, free)
}
