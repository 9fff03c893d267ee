//go:build (linux || darwin || freebsd || windows) && (amd64 || arm64)

package poll

import (
	"math"
	"sync/atomic"

	"github.com/rustgo/rustgo/internal/services/errno"
	"github.com/rustgo/rustgo/internal/services/kernel"
)

// An event is an eventfd: a counter that can be read once it is above 0.
type event struct {
	Stream
	// semaphore makes a read take 1 rather than all.
	semaphore bool
	count     atomic.Uint64
}

const maxCount = math.MaxUint64 - 1

func newEvent(c kernel.Call) (int64, error) {
	const semaphore = 1
	e := &event{semaphore: c.Int(1)&semaphore != 0}
	e.Init(0, ReadWrite, c.Int(1))
	e.count.Store(uint64(uint32(c.Words[0])))
	return kernel.Add(e), nil
}

// update waits until change accepts the count, and stores what it returns.
func (e *event) update(size uint64, change func(count uint64) (uint64, bool)) (int64, error) {
	if size < 8 {
		return 0, errno.EINVAL
	}
	if !e.Await(e.Limit(), func() bool {
		for {
			count := e.count.Load()
			if changed, ok := change(count); !ok || e.count.CompareAndSwap(count, changed) {
				return ok
			}
		}
	}) {
		return 0, errno.EAGAIN
	}
	e.Notify()
	return 8, nil
}

func (e *event) Read(to kernel.Buffer, offset int64) (int64, error) {
	if offset >= 0 {
		return 0, errno.ESPIPE
	}
	return to.Fill(func(address, size uint64) (int64, error) {
		var taken uint64
		n, err := e.update(size, func(count uint64) (uint64, bool) {
			if taken = count; e.semaphore {
				taken = 1
			}
			return count - taken, count > 0
		})
		if err == nil {
			kernel.Store(address, taken)
		}
		return n, err
	})
}

func (e *event) Write(from kernel.Buffer, offset int64) (int64, error) {
	if offset >= 0 {
		return 0, errno.ESPIPE
	}
	return from.Drain(func(address, size uint64) (int64, error) {
		if size >= 8 && kernel.Load[uint64](address) > maxCount {
			return 0, errno.EINVAL
		}
		return e.update(size, func(count uint64) (uint64, bool) {
			added := kernel.Load[uint64](address)
			return count + added, added <= maxCount-count
		})
	})
}

func (e *event) Ready(Events) (ready Events) {
	count := e.count.Load()
	if count > 0 {
		ready |= In
	}
	if count < maxCount {
		ready |= Out
	}
	return ready
}
