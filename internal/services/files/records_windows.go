//go:build amd64 || arm64

package files

import (
	"io"
	"math"
	"slices"
	"sync"
	"syscall"
	"time"
	"unsafe"

	"github.com/rustgo/rustgo/internal/services/errno"
	"github.com/rustgo/rustgo/internal/services/kernel"
	"github.com/rustgo/rustgo/internal/services/native"
)

// A POSIX lock belongs to the process, and any part of it can be changed or released. Windows'
// belongs to a handle, and can only be released whole. So the process keeps a list of its locks on
// each file, and makes a change by releasing those that it touches and taking what should remain.
//
// They are Windows' locks on the same bytes, so that native programs see them too.

// A segment is one of Windows' locks, on the bytes from start to just before end.
type segment struct {
	start, end uint64
	exclusive  bool
	// owner is the handle. Its file releases the segment before it closes.
	owner uintptr
}

// toTheEnd is the end of a lock that covers whatever the file may grow to.
const toTheEnd = 1 << 63

var records struct {
	sync.Mutex
	held map[native.FileID][]segment
}

const (
	lockFailImmediately = 1
	lockIsExclusive     = 2
)

func (s segment) overlaps(other segment) bool { return s.start < other.end && other.start < s.end }

func (s segment) place() (lengthLow, lengthHigh uintptr, at *syscall.Overlapped) {
	length := s.end - s.start
	return uintptr(uint32(length)), uintptr(length >> 32), &syscall.Overlapped{Offset: uint32(s.start), OffsetHigh: uint32(s.start >> 32)}
}

func (s segment) lock(flags uintptr) error {
	if s.exclusive {
		flags |= lockIsExclusive
	}
	low, high, at := s.place()
	return native.Bool(lockFileEx, s.owner, flags, 0, low, high, uintptr(unsafe.Pointer(at)))
}

// unlock cannot fail for a segment that is held.
func (s segment) unlock() {
	low, high, at := s.place()
	_ = native.Bool(unlockFileEx, s.owner, 0, low, high, uintptr(unsafe.Pointer(at)))
}

// A change is the process's list for one file, while nothing else may change locks on it.
type change struct{ held []segment }

// changeRecords keeps other rustgo processes out of the moment between a release and the lock
// that follows it. They all first lock the last byte that Windows can number, which neither a
// POSIX lock nor one on the whole file reaches.
func (f *file) changeRecords(do func(*change) error) error {
	records.Lock()
	defer records.Unlock()
	id := f.id.Load()
	if id == nil {
		found, _, err := native.Describe(f.native)
		if err != nil {
			return err
		}
		id = &found
		f.id.Store(id)
	}
	turn := segment{start: math.MaxUint64, end: 0, exclusive: true, owner: f.native}
	if err := turn.lock(0); err != nil {
		return err
	}
	defer turn.unlock()
	c := change{records.held[*id]}
	err := do(&c)
	remember(*id, c.held)
	return err
}

func remember(id native.FileID, held []segment) {
	if records.held == nil {
		records.held = map[native.FileID][]segment{}
	}
	if records.held[id] = held; len(held) == 0 {
		delete(records.held, id)
	}
}

// release gives up the segments that overlap area, and returns them.
func (c *change) release(area segment) (released []segment) {
	c.held = slices.DeleteFunc(c.held, func(s segment) bool {
		if s.overlaps(area) {
			s.unlock()
			released = append(released, s)
		}
		return s.overlaps(area)
	})
	return released
}

// retake locks what the process had a moment ago. Only a native program can have come between.
func (c *change) retake(segments []segment) (err error) {
	for _, s := range segments {
		if s.start >= s.end {
			continue
		}
		if s.lock(lockFailImmediately) == nil {
			c.held = append(c.held, s)
		} else {
			err = errno.ENOLCK
		}
	}
	return err
}

// set makes wanted's bytes locked in its way, or else free.
func (c *change) set(wanted segment, locked bool) error {
	if locked && slices.ContainsFunc(c.held, func(s segment) bool {
		return s.start <= wanted.start && wanted.end <= s.end && s.exclusive == wanted.exclusive
	}) {
		return nil
	}
	released := c.release(wanted)
	if locked {
		if err := wanted.lock(lockFailImmediately); err != nil {
			if lost := c.retake(released); lost != nil {
				return lost
			}
			return err
		}
		c.held = append(c.held, wanted)
	}
	var rest []segment
	for _, s := range released {
		before, after := s, s
		before.end, after.start = wanted.start, wanted.end
		rest = append(rest, before, after)
	}
	return c.retake(rest)
}

// conflict returns the kind of another process's lock that stands in wanted's way.
func (c *change) conflict(wanted segment) (kind int16, err error) {
	released := c.release(wanted)
	free := func(exclusive bool) bool {
		wanted.exclusive = exclusive
		if wanted.lock(lockFailImmediately) != nil {
			return false
		}
		wanted.unlock()
		return true
	}
	switch exclusive := wanted.exclusive; {
	case !free(false):
		kind = kernel.WriteLock
	case exclusive && !free(true):
		kind = kernel.ReadLock
	default:
		kind = kernel.NoLock
	}
	return kind, c.retake(released)
}

// segmentOf returns the bytes that r names.
func (f *file) segmentOf(r *kernel.Record) (s segment, err error) {
	var start int64
	switch r.Whence {
	case io.SeekStart:
	case io.SeekCurrent:
		start, err = f.seek(0, io.SeekCurrent)
	case io.SeekEnd:
		_, start, err = native.Describe(f.native)
	default:
		err = errno.EINVAL
	}
	length := r.Length
	if start += r.Start; length < 0 && start >= 0 {
		start, length = start+length, -length
	}
	s = segment{start: uint64(start), end: uint64(start) + uint64(length), exclusive: r.Kind == kernel.WriteLock, owner: f.native}
	switch {
	case err != nil:
	case start < 0:
		err = errno.EINVAL
	case s.end > toTheEnd:
		err = errno.EOVERFLOW
	case length == 0:
		s.end = toTheEnd
	}
	return s, err
}

func (f *file) LockRecord(command int, r *kernel.Record) error {
	switch {
	case !f.regular || command > kernel.SetLockWaiting || uint(r.Kind) > kernel.NoLock:
		return errno.EINVAL
	case command == kernel.GetLock && r.Kind == kernel.NoLock:
		return errno.EINVAL
	case command != kernel.GetLock && (r.Kind == kernel.ReadLock && !f.readable() || r.Kind == kernel.WriteLock && !f.writable()):
		return errno.EBADF
	}
	wanted, err := f.segmentOf(r)
	if err != nil {
		return err
	}
	if command == kernel.GetLock {
		// Windows tells neither the holder nor its range.
		return f.changeRecords(func(c *change) (err error) {
			if r.Kind, err = c.conflict(wanted); r.Kind != kernel.NoLock {
				r.Process = -1
			}
			return err
		})
	}
	// Waiting in Windows would hold up every other use of the handle, and of the list.
	for pause := time.Millisecond; ; pause = min(2*pause, 50*time.Millisecond) {
		err := f.changeRecords(func(c *change) error { return c.set(wanted, r.Kind != kernel.NoLock) })
		if err == nil || command == kernel.SetLock || errno.Of(err) != errno.EAGAIN {
			return err
		}
		time.Sleep(pause)
	}
}

// dropRecords releases the locks that were taken through f.
func (f *file) dropRecords() {
	id := f.id.Load()
	if id == nil {
		return
	}
	records.Lock()
	defer records.Unlock()
	remember(*id, slices.DeleteFunc(records.held[*id], func(s segment) bool {
		if s.owner == f.native {
			s.unlock()
		}
		return s.owner == f.native
	}))
}
