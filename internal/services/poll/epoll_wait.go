//go:build (linux || darwin || freebsd || windows) && (amd64 || arm64)

package poll

import (
	"sync"

	"github.com/rustgo/rustgo/internal/services/errno"
	"github.com/rustgo/rustgo/internal/services/kernel"
)

// A harvest is one call of epoll_wait.
type harvest struct {
	e *epoll
	// to is the address of room for most events, of which count are written.
	to          uint64
	most, count int64
	err         error
	// last says that no sleep follows, and listFirst that the list comes before the system's epoll.
	last, listFirst bool
	// onEdge is collect for Go's poller. A closure for each wait would be an allocation.
	onEdge func(uintptr) bool
}

var harvests = sync.Pool{New: func() any {
	h := new(harvest)
	h.onEdge = func(uintptr) bool { return h.collect() }
	return h
}}

func (e *epoll) wait(c kernel.Call) (int64, error) {
	if c.Int(2) <= 0 {
		return 0, errno.EINVAL
	}
	h := harvests.Get().(*harvest)
	*h = harvest{e: e, to: c.Words[1], most: int64(c.Int(2)), listFirst: e.turn.Add(1)%2 == 0, onEdge: h.onEdge}
	e.await(c.Long(3), func(left int64) bool {
		system := e.system.Load()
		h.last = left == 0
		return system != nil && !h.last && system.park(&e.Queue, left, h.onEdge) || h.collect()
	})
	count, err := h.count, h.err
	h.e = nil
	harvests.Put(h)
	if count > 0 {
		return count, nil
	}
	return 0, err
}

// next returns the address for the next event.
func (h *harvest) next() uint64 { return h.to + uint64(h.count)*(dataOffset()+8) }

// collect reports whether the wait is over.
func (h *harvest) collect() bool {
	if h.listFirst {
		h.e.scan(h.report)
	}
	if system := h.e.system.Load(); system != nil && h.count < h.most {
		var taken int64
		taken, h.err = system.take(h.next(), h.most-h.count, h.last)
		h.count += taken
	}
	if !h.listFirst && h.count < h.most {
		h.e.scan(h.report)
	}
	return h.count > 0 || h.err != nil
}

// report writes an event of the list's, and reports whether there is room for more.
func (h *harvest) report(i *interest, events Events) bool {
	h.e.mu.Lock()
	enabled, flags, data := i.enabled, i.events, i.data
	// The interest may have changed during the scan, and is then pending again.
	if events &= flags | Error | HungUp; events != 0 && flags&oneShot != 0 {
		i.enabled = false
	}
	h.e.mu.Unlock()
	if !enabled || events == 0 {
		return true
	}
	kernel.Store(h.next(), events)
	kernel.Store(h.next()+dataOffset(), data)
	if flags&edgeTriggered == 0 {
		i.Notify()
	}
	h.count++
	return h.count < h.most
}
