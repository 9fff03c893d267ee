//go:build (linux || darwin || freebsd || windows) && (amd64 || arm64)

package poll

import (
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/rustgo/rustgo/internal/services/errno"
	"github.com/rustgo/rustgo/internal/services/kernel"
)

// The flags among an interest's events.
const (
	oneShot       Events = 1 << 30
	edgeTriggered Events = 1 << 31
)

// The operations of epoll_ctl.
const add, remove, modify = 1, 2, 3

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
	// system is nil until a socket is delegated. It and the list take turns to be asked first.
	system atomic.Pointer[systemEpoll]
	turn   atomic.Uint32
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
	// delegated is set, under that lock, while the owner's system epoll has the interest. It is then disabled.
	delegated atomic.Bool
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
	i, system := e.interests[key{c.Int(2), open}], e.system.Load()
	switch {
	case operation == add && i != nil:
		err = errno.EEXIST
	case operation != add && i == nil:
		err = errno.ENOENT
	case operation == remove:
		e.forget(i)
	case operation == add:
		i = &interest{key: key{c.Int(2), open}, source: source, owner: e}
		if e.interests[i.key] = i; !e.delegate(i, event) {
			i.enable(event)
		}
		source.queue().add(i)
	case i.delegated.Load():
		err = system.control(modify, source, event)
	default:
		i.enable(event)
	}
	e.mu.Unlock()
	if err == nil {
		i.Notify()
	}
	if e.system.Load() != system {
		// Those who wait already have yet to learn of it.
		e.Notify()
	}
	return 0, err
}

// enable needs the owner's lock.
func (i *interest) enable(event uint64) {
	i.events, i.data, i.enabled = kernel.Load[Events](event), kernel.Load[uint64](event+dataOffset()), true
}

// delegate reports whether the system's epoll has taken a new interest. It takes no socket twice, as it
// would have to for a duplicate. This needs the lock.
func (e *epoll) delegate(i *interest, event uint64) bool {
	if _, ok := i.source.(Delegable); !ok {
		return false
	}
	system := e.system.Load()
	if system == nil {
		if system = newSystemEpoll(); system == nil {
			return false
		}
		e.add(system)
		e.system.Store(system)
	}
	i.delegated.Store(system.control(add, i.source, event) == nil)
	return i.delegated.Load()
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
	if i.delegated.Swap(false) {
		// A socket that is closing keeps its handle for as long as the interest listens to it.
		_ = e.system.Load().control(remove, i.source, 0)
	}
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

// Ready lets an epoll be waited for in turn.
func (e *epoll) Ready(Events) (ready Events) {
	if system := e.system.Load(); system != nil {
		if system.watch(&e.Queue); system.hasEvents() {
			return In
		}
	}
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
	if system := e.system.Load(); system != nil {
		system.close()
	}
	return e.Stream.Close()
}
