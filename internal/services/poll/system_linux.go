//go:build amd64 || arm64

package poll

import (
	"os"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
	"unsafe"

	"github.com/rustgo/rustgo/internal/services/native"
)

// A systemEpoll is one of Linux's, to which an epoll delegates its sockets. A waiter parks on it in
// Go's poller. Input then wakes the waiter itself, where a watcher would have to wake a second thread.
type systemEpoll struct {
	handle int
	file   *os.File
	conn   syscall.RawConn

	// asking lets one of our calls look at the kernel's list at a time. While one does, the list can seem
	// empty to an epoll_wait with a limit of 0, and no edge follows. Go's poller looks too, but then reports one.
	asking sync.Mutex
	// parking belongs to the one goroutine that may wait in the poller, and parked says that it is a waiter.
	parking sync.Mutex
	parked  atomic.Bool
	// watched says that a watcher has taken parking for good, or is about to.
	watched atomic.Bool
}

// CanDelegate reports whether the kernel's epolls nest well. Before Linux 5.5 an inner one with an event
// keeps waking the outer, so that Go's poller would spin. From then until 5.7 it can lose a wake.
func CanDelegate() bool {
	var name syscall.Utsname
	return syscall.Uname(&name) == nil && isAtLeast(name.Release[:], 5, 7)
}

// isAtLeast compares a release such as "6.1.0-18-amd64".
func isAtLeast(release []int8, major, minor int) bool {
	var found [2]int
	for part, i := 0, 0; part < len(found) && i < len(release); i++ {
		if digit := int(release[i]) - '0'; digit >= 0 && digit <= 9 {
			found[part] = 10*found[part] + digit
		} else {
			part++
		}
	}
	return found[0] > major || found[0] == major && found[1] >= minor
}

// newSystemEpoll returns nil if there is none to be had.
func newSystemEpoll() *systemEpoll {
	if !CanDelegate() {
		return nil
	}
	handle, err := syscall.EpollCreate1(syscall.EPOLL_CLOEXEC)
	if err != nil {
		return nil
	}
	// Only a non-blocking file joins the poller, and only one that has joined takes deadlines.
	_ = syscall.SetNonblock(handle, true)
	s := &systemEpoll{handle: handle, file: os.NewFile(uintptr(handle), "epoll")}
	if s.file.SetReadDeadline(time.Time{}) != nil {
		s.close()
		return nil
	}
	s.conn, _ = s.file.SyscallConn() // fails only for a nil file
	return s
}

// control is epoll_ctl. The event is in Rust's memory, and has the kernel's own layout.
func (s *systemEpoll) control(operation int, source Source, event uint64) error {
	_, err := native.Long(syscall.SYS_EPOLL_CTL, uintptr(s.handle), uintptr(operation), source.(Delegable).Handle(), uintptr(event), 0, 0)
	return err
}

// take writes at most that many events to Rust's memory, without waiting, and returns their number.
// Unless this is the caller's last try, it may miss those of which Go's poller is about to tell.
func (s *systemEpoll) take(to uint64, most int64, last bool) (int64, error) {
	s.asking.Lock()
	defer s.asking.Unlock()
	for {
		count, err := native.Quick(syscall.SYS_EPOLL_PWAIT, uintptr(s.handle), uintptr(to), uintptr(most), 0, 0, 0)
		if count > 0 || err != nil || !last || !s.isReadable() {
			return int64(count), err
		}
	}
}

// hasEvents leaves them where they are.
func (s *systemEpoll) hasEvents() bool {
	s.asking.Lock()
	defer s.asking.Unlock()
	return s.isReadable()
}

// isReadable is exact, as the kernel takes its own lock for a poll.
func (s *systemEpoll) isReadable() bool {
	r, now := request{number: int32(s.handle), wanted: uint16(In)}, syscall.Timespec{}
	for {
		_, _, err := syscall.RawSyscall6(syscall.SYS_PPOLL, uintptr(unsafe.Pointer(&r)), 1, uintptr(unsafe.Pointer(&now)), 0, 0, 0)
		if err != syscall.EINTR {
			return Events(r.happened)&In != 0
		}
	}
}

// park calls done now and after each new event, until that reports true, nanos have passed or Notify
// is called. Only one goroutine can do so at a time. The others return at once, and sleep on the queue.
func (s *systemEpoll) park(q *Queue, nanos int64, done func(uintptr) bool) (finished bool) {
	if s.watched.Load() || !s.parking.TryLock() {
		return false
	}
	var deadline time.Time
	if nanos > 0 {
		deadline = time.Now().Add(time.Duration(nanos))
	}
	// A Notify after these two ends the wait, and done sees the cause of any before.
	s.parked.Store(true)
	_ = s.file.SetReadDeadline(deadline)
	if !s.watched.Load() {
		finished = s.conn.Read(done) == nil
	}
	s.parked.Store(false)
	s.parking.Unlock()
	// A sleeper takes over, or our caller tries again.
	q.wake()
	return finished
}

// Notify ends park.
func (s *systemEpoll) Notify() {
	if s.parked.Load() {
		_ = s.file.SetReadDeadline(time.Unix(1, 0))
	}
}

func (*systemEpoll) closed() {}

// watch sees to it that the queue hears of each new event, until close.
func (s *systemEpoll) watch(q *Queue) {
	if s.watched.Swap(true) {
		return
	}
	go func() {
		s.Notify()
		s.parking.Lock()
		// A Notify that was meant for the last waiter may still end a Read.
		for s.file.SetReadDeadline(time.Time{}) == nil {
			_ = s.conn.Read(func(uintptr) bool {
				q.Notify()
				return false
			})
		}
	}()
}

func (s *systemEpoll) close() { _ = s.file.Close() }
