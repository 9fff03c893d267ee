package stack

// Release gives up a stack whose Busy the caller set. It needs no P, so it may
// come before ExitSyscall.
//
//go:nosplit
//go:norace
func (s *Stack) Release() {
	// Every store has release order on amd64, and the compiler keeps stores in
	// order with the loads and stores before them.
	s.Busy = free
}
