package stack

import (
	"strconv"
	"syscall"
	"unsafe"
)

// grow maps a new stack and returns it with Busy set.
func (p *Pool) grow() (*Stack, error) {
	p.opened.Do(func() {
		catchFaults()
		register(p)
	})
	// C need not probe its frames, so a wide guard catches more. It costs only
	// address space.
	guard := min(max(p.size/8&^(granule-1), 2*granule), 1<<20)
	top, err := mapWithHeadroom(p.size, guard, p.mask)
	if err != nil {
		return nil, err
	}
	return p.add(top, guard), nil
}

// add makes a stack of a new mapping.
func (p *Pool) add(top, guard uintptr) *Stack {
	p.mu.Lock()
	defer p.mu.Unlock()
	header := top - HeaderOffset
	s := *(**Stack)(unsafe.Pointer(&header)) // outside Go's heap, and never unmapped
	s.Busy, s.Limit, s.guard = owned, top-p.size, top-p.size-guard
	task := func() { p.Task(s) }
	s.task = *(*uintptr)(unsafe.Pointer(&task))
	p.all, p.tasks = append(p.all, s), append(p.tasks, task)
	s.list()
	return s
}

// discard gives back the whole pages below the header. Nothing may be running
// on the stack.
func (s *Stack) discard() {
	end := uintptr(unsafe.Pointer(s)) &^ uintptr(syscall.Getpagesize()-1)
	if end > s.Limit {
		discardPages(s.Limit, end-s.Limit)
	}
}

func sizeText(size uintptr) string {
	if size%(1<<20) == 0 {
		return strconv.FormatUint(uint64(size>>20), 10) + " MiB"
	}
	return strconv.FormatUint(uint64(size>>10), 10) + " KiB"
}
