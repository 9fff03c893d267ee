package kernel

import (
	"math/bits"
	"sync"
	"sync/atomic"

	"github.com/rustgo/rustgo/internal/numbers"
	"github.com/rustgo/rustgo/internal/services/errno"
)

// standardStreams is how many numbers always stand for a stream, and are never given out.
const standardStreams = 3

// mostNumbers bounds the numbers that a caller can ask for, as Linux's nr_open does.
const mostNumbers = 1 << 20

// Open is a descriptor in use.
type Open struct {
	Descriptor
	// users counts its numbers, and the services that are using it. Once 0, it stays 0.
	users atomic.Int64
}

type slot = atomic.Pointer[Open]

// table holds the descriptors of all images. Only changes take the lock.
//
// A new descriptor gets the lowest free number, as POSIX says. C relies on that: it indexes arrays
// and the bits of an fd_set by descriptors, unchecked.
var table struct {
	sync.Mutex
	// slots is replaced to grow. Those of the standard streams hold what dup2 has put there.
	slots atomic.Pointer[[]slot]
	// taken has a bit for each slot, which is set while its number is in use.
	taken []uint64
	// fullWords is how many words at the start of taken are known to be all ones.
	fullWords int
}

// Standard returns descriptor 0, 1 or 2. It is asked at each use, since tests and examples
// replace Go's streams. Package files sets it to one that can do more than write.
var Standard = standardOutput

func newOpen(d Descriptor) *Open {
	open := &Open{Descriptor: d}
	open.users.Store(1)
	return open
}

// slotOf returns nil for a number beyond the table.
func slotOf(number int) *slot {
	if slots := table.slots.Load(); slots != nil && uint(number) < uint(len(*slots)) {
		return &(*slots)[number]
	}
	return nil
}

// Add returns a new number for d.
func Add(d Descriptor) int64 { return add(newOpen(d), 0) }

// add takes over one use of open, and gives it the lowest free number from least on.
func add(open *Open, least int) int64 {
	table.Lock()
	defer table.Unlock()
	for table.fullWords < len(table.taken) && ^table.taken[table.fullWords] == 0 {
		table.fullWords++
	}
	number := max(least, standardStreams, 64*table.fullWords)
	for ; number/64 < len(table.taken); number = number&^63 + 64 {
		if free := ^table.taken[number/64] >> (number % 64); free != 0 {
			number += bits.TrailingZeros64(free)
			break
		}
	}
	put(number, open)
	return int64(number)
}

// put places open, which may be nil, in a number's slot, and returns what was there. It needs the lock.
func put(number int, open *Open) (old *Open) {
	if slotOf(number) == nil {
		grow(number)
	}
	word, bit := number/64, uint64(1)<<(number%64)
	if open != nil {
		table.taken[word] |= bit
	} else if number >= standardStreams {
		table.taken[word] &^= bit
		table.fullWords = min(table.fullWords, word)
	}
	return slotOf(number).Swap(open)
}

// grow makes room for a number.
func grow(number int) {
	slots := make([]slot, max(64, 1<<bits.Len(uint(number))))
	for i := range 64 * len(table.taken) {
		slots[i].Store(slotOf(i).Load())
	}
	table.taken = append(table.taken, make([]uint64, len(slots)/64-len(table.taken))...)
	table.taken[0] |= 1<<standardStreams - 1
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
		case open == nil && uint(number) < standardStreams:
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

// closeNumber gives a standard stream's number back to Go's own.
func closeNumber(c Call) (int64, error) {
	number, old := c.Int(0), (*Open)(nil)
	table.Lock()
	if slotOf(number) != nil {
		old = put(number, nil)
	}
	table.Unlock()
	switch {
	case old != nil:
		return 0, old.Release()
	case uint(number) < standardStreams:
		return 0, nil
	}
	return 0, errno.EBADF
}

// duplicate shares the descriptor, and so its position and locks, as F_DUPFD does.
func duplicate(c Call) (int64, error) {
	open, err := Acquire(c.Int(0))
	if err != nil {
		return 0, err
	}
	if uint(c.Int(1)) >= mostNumbers {
		open.Release()
		return 0, errno.EINVAL
	}
	return add(open, c.Int(1)), nil
}

// duplicateTo is dup2.
func duplicateTo(c Call) (int64, error) {
	number := c.Int(1)
	if uint(number) >= mostNumbers {
		return 0, errno.EBADF
	}
	open, err := Acquire(c.Int(0))
	if err != nil {
		return 0, err
	}
	unused := open
	if number != c.Int(0) {
		table.Lock()
		unused = put(number, open)
		table.Unlock()
	}
	if unused != nil {
		unused.Release()
	}
	return int64(number), nil
}

func tableSize(Call) (int64, error) {
	table.Lock()
	defer table.Unlock()
	return int64(64 * len(table.taken)), nil
}

func init() {
	Provide(numbers.ServiceTableSize, tableSize)
	Provide(numbers.ServiceClose, closeNumber)
	Provide(numbers.ServiceDuplicate, duplicate)
	Provide(numbers.ServiceDuplicateTo, duplicateTo)
}
