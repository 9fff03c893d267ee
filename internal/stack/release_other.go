//go:build !amd64 && !(arm64 && (linux || darwin || windows || freebsd))

package stack

import "sync/atomic"

// Release gives up a stack whose Busy the caller set. It needs no P, so it may
// come before ExitSyscall.
//
//go:nosplit
func (s *Stack) Release() {
	atomic.StoreUint32(&s.Busy, free)
}
