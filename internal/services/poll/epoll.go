//go:build (linux || darwin || freebsd || windows) && (amd64 || arm64)

package poll

import (
	"runtime"
	"sync"

	"github.com/rustgo/rustgo/internal/services/errno"
	"github.com/rustgo/rustgo/internal/services/kernel"
)

// The flags among an interest's events.
const (
	oneShot       Events = 1 << 30
	edgeTriggered Events = 1 << 31
)

// An epoll works as Linux's does. A descriptor that may have changed joins a list, and a wait asks
// those on the list what holds.
type epoll struct {
	Stream
	// scanning lets one scan run at a time. Descriptors are asked with only this lock held.
	scanning  sync.Mutex
	mu        sync.Mutex
	interests map[key]*interest
	// pending holds the interests to look at, oldest first.
	pending []*interest
}

type key struct {
	number int
	open   *kernel.Open
}

// An interest is one descriptor in one epoll. It does not keep the descriptor open.
type interest struct {
	key
	source Source
	owner  *epoll

	// The owner's lock guards these. A one-shot that has fired is disabled, and so is a removed interest.
	events           Events
	data             uint64
	pending, enabled bool
}

func newEpoll(kernel.Call) (int64, error) {
	e := &epoll{interests: map[key]*interest{}}
	e.Init(0, ReadWrite, 0)
	return kernel.Add(e), nil
}

func onEpoll(serve func(*epoll, kernel.Call) (int64, error)) kernel.Service {
	return kernel.OnDescriptor(func(d kernel.Descriptor, c kernel.Call) (int64, error) {
		if e, ok := d.(*epoll); ok {
			return serve(e, c)
		}
		return 0, errno.EINVAL
	})
}

// dataOffset is where struct epoll_event has its data, after the events. On amd64 it is packed.
func dataOffset() uint64 {
	if runtime.GOARCH == "amd64" {
		return 4
	}
	return 8
}

// nesting keeps two epolls from joining each other at the same moment.
var nesting sync.Mutex

func (e *epoll) control(c kernel.Call) (int64, error) {
	const add, remove, modify = 1, 2, 3
	open, err := kernel.Acquire(c.Int(2))
	if err != nil {
		return 0, err
	}
	defer open.Release()
	source, ok := open.Descriptor.(Source)
	operation, event := c.Int(1), c.Words[3]
	switch {
	case !ok:
		return 0, errno.EPERM
	case source == Source(e), operation < add || operation > modify:
		return 0, errno.EINVAL
	case operation != remove && event == 0:
		return 0, errno.EFAULT
	}
	if inner, ok := source.(*epoll); ok && operation == add {
		nesting.Lock()
		defer nesting.Unlock()
		if inner.reaches(e) {
			return 0, errno.ELOOP
		}
	}

	e.mu.Lock()
	i := e.interests[key{c.Int(2), open}]
	switch {
	case operation == add && i != nil:
		err = errno.EEXIST
	case operation != add && i == nil:
		err = errno.ENOENT
	case operation == remove:
		e.forget(i)
	default:
		if operation == add {
			i = &interest{key: key{c.Int(2), open}, source: source, owner: e}
			e.interests[i.key] = i
			source.queue().add(i)
		}
		i.events, i.data, i.enabled = kernel.Load[Events](event), kernel.Load[uint64](event+dataOffset()), true
	}
	e.mu.Unlock()
	if err == nil {
		i.Notify()
	}
	return 0, err
}

func (e *epoll) reaches(other *epoll) bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, i := range e.interests {
		if inner, ok := i.source.(*epoll); ok && (inner == other || inner.reaches(other)) {
			return true
		}
	}
	return false
}

// forget needs the lock.
func (e *epoll) forget(i *interest) {
	i.enabled = false
	delete(e.interests, i.key)
	i.source.queue().remove(i)
}

func (i *interest) closed() {
	i.owner.mu.Lock()
	defer i.owner.mu.Unlock()
	i.owner.forget(i)
}

func (i *interest) Notify() {
	if i.markPending() {
		i.owner.Notify()
	}
}

// markPending reports whether the interest is enabled.
func (i *interest) markPending() bool {
	e := i.owner
	e.mu.Lock()
	defer e.mu.Unlock()
	if i.enabled && !i.pending {
		i.pending, e.pending = true, append(e.pending, i)
	}
	return i.enabled
}

// next takes the oldest pending interest off the list. A change from now on puts it back.
func (e *epoll) next() (i *interest, wanted Events, enabled bool) {
	e.mu.Lock()
	defer e.mu.Unlock()
	i, e.pending[0] = e.pending[0], nil
	if len(e.pending) == 1 {
		e.pending = e.pending[:0] // keeps the array
	} else {
		e.pending = e.pending[1:]
	}
	i.pending = false
	return i, i.events, i.enabled
}

// scan gives found each pending interest that has events, until that reports false. It passes over the
// list once, so that what is put back is not seen twice.
func (e *epoll) scan(found func(*interest, Events) bool) {
	e.scanning.Lock()
	defer e.scanning.Unlock()
	e.mu.Lock()
	count := len(e.pending)
	e.mu.Unlock()
	for range count {
		i, wanted, enabled := e.next()
		if !enabled || !i.open.Retain() {
			continue
		}
		events := check(i.source, wanted)
		i.open.Release()
		if events != 0 && !found(i, events) {
			return
		}
	}
}

func (e *epoll) wait(c kernel.Call) (int64, error) {
	to, most, count := c.Words[1], int64(c.Int(2)), int64(0)
	if most <= 0 {
		return 0, errno.EINVAL
	}
	report := func(i *interest, events Events) bool {
		e.mu.Lock()
		enabled, flags, data := i.enabled, i.events, i.data
		// The interest may have changed during the scan, and is then pending again.
		if events &= flags | Error | HungUp; events != 0 && flags&oneShot != 0 {
			i.enabled = false
		}
		e.mu.Unlock()
		if !enabled || events == 0 {
			return true
		}
		kernel.Store(to, events)
		kernel.Store(to+dataOffset(), data)
		to += dataOffset() + 8
		if flags&edgeTriggered == 0 {
			i.Notify()
		}
		count++
		return count < most
	}
	e.Await(c.Long(3), func() bool {
		e.scan(report)
		return count > 0
	})
	return count, nil
}

// Ready lets an epoll be waited for in turn.
func (e *epoll) Ready(Events) (ready Events) {
	e.scan(func(i *interest, _ Events) bool {
		// Telling our own listeners would have them ask again, without end.
		i.markPending()
		ready = In
		return false
	})
	return ready
}

func (e *epoll) Close() error {
	e.mu.Lock()
	for _, i := range e.interests {
		e.forget(i)
	}
	e.mu.Unlock()
	return e.Stream.Close()
}
