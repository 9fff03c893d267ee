package kernel

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/rustgo/rustgo/internal/numbers"
	"github.com/rustgo/rustgo/internal/services/errno"
)

// firstNumber is above any that a kernel gives out, so a real descriptor that finds its way into
// Rust is an error, and never another file.
const firstNumber = 1 << 30

// Open is a descriptor in use.
type Open struct {
	Descriptor
	// users counts its numbers, and the services that are using it. Once 0, it stays 0.
	users atomic.Int64
}

type slot = atomic.Pointer[Open]

// table holds the descriptors of all images. Only changes take the lock.
var table struct {
	sync.Mutex
	// slots is replaced to grow. Slot i has the number firstNumber+i.
	slots atomic.Pointer[[]slot]
	free  []int // the numbers of the empty slots
	// redirected holds what dup2 has put in place of a standard stream.
	redirected [3]slot
}

// Standard returns descriptor 0, 1 or 2. It is asked at each use, since tests and examples
// replace Go's streams. Package files sets it.
var Standard func(number int) Descriptor

func newOpen(d Descriptor) *Open {
	open := &Open{Descriptor: d}
	open.users.Store(1)
	return open
}

// slotOf returns nil for a number that has never been given out.
func slotOf(number int) *slot {
	if uint(number) < uint(len(table.redirected)) {
		return &table.redirected[number]
	}
	if slots := table.slots.Load(); slots != nil && uint(number-firstNumber) < uint(len(*slots)) {
		return &(*slots)[number-firstNumber]
	}
	return nil
}

// Add returns a new number for d.
func Add(d Descriptor) int64 { return add(newOpen(d)) }

// add takes over one use of open.
func add(open *Open) int64 {
	table.Lock()
	defer table.Unlock()
	if len(table.free) == 0 {
		grow()
	}
	last := len(table.free) - 1
	number := table.free[last]
	table.free = table.free[:last]
	slotOf(number).Store(open)
	return int64(number)
}

func grow() {
	var old []slot
	if slots := table.slots.Load(); slots != nil {
		old = *slots
	}
	slots := make([]slot, max(16, 2*len(old)))
	for i := range old {
		slots[i].Store(old[i].Load())
	}
	for i := len(slots) - 1; i >= len(old); i-- {
		table.free = append(table.free, firstNumber+i)
	}
	table.slots.Store(&slots)
}

// Acquire returns what a number stands for, and keeps that open until Release.
func Acquire(number int) (*Open, error) {
	for {
		var open *Open
		if s := slotOf(number); s != nil {
			open = s.Load()
		}
		switch {
		case open == nil && uint(number) < uint(len(table.redirected)):
			return newOpen(Standard(number)), nil
		case open == nil:
			return nil, errno.EBADF
		}
		// A descriptor leaves its slot before it loses its last user, so this loop ends.
		if open.Retain() {
			return open, nil
		}
	}
}

// Retain begins a use, and reports false if the descriptor has closed.
func (open *Open) Retain() bool {
	for {
		if users := open.users.Load(); users == 0 || open.users.CompareAndSwap(users, users+1) {
			return users != 0
		}
	}
}

// Release ends a use. The last one closes the descriptor, and returns the error from that.
func (open *Open) Release() error {
	if open.users.Add(-1) == 0 {
		return open.Close()
	}
	return nil
}

// replace puts open, which may be nil, in a number's slot, and returns what was there.
func replace(number int, open *Open) (old *Open, err error) {
	table.Lock()
	defer table.Unlock()
	s := slotOf(number)
	if s == nil {
		return nil, errno.EBADF
	}
	switch old = s.Swap(open); {
	case number < firstNumber:
	case old == nil && open == nil:
		return nil, errno.EBADF
	case open == nil:
		table.free = append(table.free, number)
	case old == nil:
		table.free = slices.DeleteFunc(table.free, func(free int) bool { return free == number })
	}
	return old, nil
}

// closeNumber gives a standard stream's number back to Go's own.
func closeNumber(c Call) (int64, error) {
	old, err := replace(c.Int(0), nil)
	if old != nil {
		err = old.Release()
	}
	return 0, err
}

// duplicate shares the descriptor, and so its position and locks, as dup does.
func duplicate(c Call) (int64, error) {
	open, err := Acquire(c.Int(0))
	if err != nil {
		return 0, err
	}
	return add(open), nil
}

// duplicateTo is dup2.
func duplicateTo(c Call) (int64, error) {
	open, err := Acquire(c.Int(0))
	if err != nil {
		return 0, err
	}
	old, err := open, error(nil)
	if c.Int(0) != c.Int(1) {
		if old, err = replace(c.Int(1), open); err != nil {
			old = open
		}
	}
	if old != nil {
		old.Release()
	}
	return int64(c.Int(1)), err
}

func init() {
	Provide(numbers.ServiceClose, closeNumber)
	Provide(numbers.ServiceDuplicate, duplicate)
	Provide(numbers.ServiceDuplicateTo, duplicateTo)
}
