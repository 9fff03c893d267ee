//go:build (linux || darwin || freebsd || windows) && (amd64 || arm64)

package poll

import (
	"unsafe"

	"github.com/rustgo/rustgo/internal/numbers"
	"github.com/rustgo/rustgo/internal/services/errno"
	"github.com/rustgo/rustgo/internal/services/kernel"
)

func init() {
	kernel.Provide(numbers.ServicePoll, poll)
	kernel.Provide(numbers.ServiceEpollCreate, newEpoll)
	kernel.Provide(numbers.ServiceEpollControl, onEpoll((*epoll).control))
	kernel.Provide(numbers.ServiceEpollWait, onEpoll((*epoll).wait))
	kernel.Provide(numbers.ServiceEventCreate, newEvent)
	kernel.Provide(numbers.ServicePipe, newPipe)
}

// A request is a struct pollfd.
type request struct {
	number           int32
	wanted, happened uint16
}

// A poller hears of the descriptors of one call of poll, which keeps them open.
type poller struct{ Queue }

func (*poller) closed() {}

func poll(c kernel.Call) (int64, error) {
	const most, invalid = 1 << 20, 0x20
	if c.Words[1] > most {
		return 0, errno.EINVAL
	}
	address := func(i int) uint64 { return c.Words[0] + uint64(i)*uint64(unsafe.Sizeof(request{})) }
	p, requests, sources := new(poller), make([]request, c.Words[1]), make([]Source, c.Words[1])
	for i := range requests {
		r := &requests[i]
		*r = kernel.Load[request](address(i))
		if r.happened = 0; r.number < 0 {
			continue
		}
		open, err := kernel.Acquire(int(r.number))
		if err != nil {
			r.happened = invalid
			continue
		}
		defer open.Release()
		if source, ok := open.Descriptor.(Source); ok {
			sources[i] = source
			source.queue().add(p)
			defer source.queue().remove(p)
		} else if r.happened, err = pollFile(open, r.wanted); err != nil {
			return 0, err
		}
	}

	var count int64
	p.Await(c.Long(2), func() bool {
		for i, source := range sources {
			if source != nil {
				requests[i].happened = uint16(check(source, Events(requests[i].wanted)))
			}
			if requests[i].happened != 0 {
				count++
			}
		}
		return count > 0
	})
	for i, r := range requests {
		kernel.Store(address(i), r)
	}
	return count, nil
}

// pollFile answers for a descriptor that cannot be watched. A file is always ready, and a write to
// anything else waits by itself. Whether a terminal has input, nobody here knows.
func pollFile(d kernel.Descriptor, wanted uint16) (uint16, error) {
	const reading, writing = 0x41, 0x104
	const typeMask, regular, directory = 0o170000, 0o100000, 0o040000
	if wanted&reading != 0 {
		found, err := d.Stat()
		if kind := found.Mode & typeMask; err != nil || kind != regular && kind != directory {
			return 0, errno.ENOSYS
		}
	}
	return wanted & (reading | writing), nil
}
