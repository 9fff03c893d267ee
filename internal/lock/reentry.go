package lock

import (
	"slices"
	"sync"

	"github.com/rustgo/rustgo/internal/foreign"
	"github.com/rustgo/rustgo/internal/goruntime"
)

// A Visit is a callback in progress for a call that may hold objects. A call
// from it that finds one of those busy would wait for ever. Such a call runs on
// another Rust thread, so only the goroutine can tell.
type Visit struct {
	Goroutine uint64
	// Held is the address of a heldLocks, or 0.
	Held uint64
	// Origin is the goroutine that made the call, if it waits for this one.
	Origin uint64
	// Proxy means that Goroutine only stands in for Origin, and may serve others afterwards.
	Proxy bool
	// detached means that it is that of a Detached.
	detached bool
}

// heldLocks describes the claims of a paused call, which lie stride bytes apart, and the home
// that it is in, or 0.
type heldLocks struct{ first, count, stride, home uint64 }

type heldClaim struct {
	cell      uint64
	exclusive bool
}

type visitShard struct {
	sync.Mutex
	list []Visit
	_    [32]byte // a cache line to each
}

var visits [256]visitShard

func shardOf(goroutine uint64) *visitShard { return &visits[goroutine*0x9e3779b97f4a7c15>>56] }

// Begin notes the visit until End.
func (v Visit) Begin() {
	s := shardOf(v.Goroutine)
	s.Lock()
	s.list = append(s.list, v)
	s.Unlock()
}

// End undoes Begin.
func (v Visit) End() {
	s := shardOf(v.Goroutine)
	s.Lock()
	last := len(s.list) - 1
	i := last
	for s.list[i] != v {
		i--
	}
	s.list[i], s.list = s.list[last], s.list[:last]
	s.Unlock()
}

// Caller returns this goroutine, or the one that it stands in for.
func Caller() uint64 {
	self := goruntime.Goroutine()
	s := shardOf(self)
	s.Lock()
	defer s.Unlock()
	for _, v := range s.list {
		if v.Goroutine == self && v.Proxy {
			return v.Origin
		}
	}
	return self
}

// heldByCaller reports whether a call that waits for this goroutine holds the cell's lock, and how.
func heldByCaller(cell uint64) (held, exclusive bool) {
	anyCaller(func(v Visit) bool {
		held, exclusive = v.holds(cell)
		return held
	})
	return held, exclusive
}

// isHeld is that for a cell or a home, or false for 0.
func isHeld(address uint64) bool {
	return address != 0 && anyCaller(func(v Visit) bool {
		held, _ := v.holds(address)
		return held
	})
}

// anyCaller reports whether one of the visits that wait for this goroutine matches.
func anyCaller(matches func(Visit) bool) (found bool) {
	waiting := append(make([]uint64, 0, 4), goruntime.Goroutine())
	for i := 0; i < len(waiting) && !found; i++ {
		// The lock keeps the visits from ending, and so their claims in place.
		s := shardOf(waiting[i])
		s.Lock()
		for _, v := range s.list {
			if v.Goroutine != waiting[i] || found || v.hasLapsed() {
				continue
			}
			found = matches(v)
			if v.Origin != 0 && !slices.Contains(waiting, v.Origin) {
				waiting = append(waiting, v.Origin)
			}
		}
		s.Unlock()
		if !found && goruntime.IsCoroutine(waiting[i]) {
			// iter.Pull has a goroutine of its own, for which a callback may be waiting.
			anyVisit(func(v Visit) bool {
				if goruntime.Pulls(v.Goroutine, waiting[i]) && !slices.Contains(waiting, v.Goroutine) {
					waiting = append(waiting, v.Goroutine)
				}
				return false
			})
		}
	}
	return found
}

// anyVisit reports whether one of all those in progress matches.
func anyVisit(matches func(Visit) bool) (found bool) {
	for i := 0; i < len(visits) && !found; i++ {
		s := &visits[i]
		s.Lock()
		found = slices.ContainsFunc(s.list, func(v Visit) bool { return !v.hasLapsed() && matches(v) })
		s.Unlock()
	}
	return found
}

func (v Visit) holds(cell uint64) (held, exclusive bool) {
	if v.Held == 0 {
		return false, false
	}
	locks := (*heldLocks)(foreign.Pointer(uintptr(v.Held)))
	if locks.home == cell {
		return true, true
	}
	for i := range locks.count {
		if c := (*heldClaim)(foreign.Pointer(uintptr(locks.first + i*locks.stride))); c.cell == cell {
			return true, c.exclusive
		}
	}
	return false, false
}
