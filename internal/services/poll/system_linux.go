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

	// parking belongs to the one goroutine that may wait in the poller, and parked says that it is a waiter.
	parking sync.Mutex
	parked  atomic.Bool
	// watched says that a watcher has taken parking for good, or is about to.
	watched atomic.Bool
}

// newSystemEpoll returns nil if there is none to be had.
func newSystemEpoll() *systemEpoll {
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
func (s *systemEpoll) take(to uint64, most int64) (int64, error) {
	count, err := native.Quick(syscall.SYS_EPOLL_PWAIT, uintptr(s.handle), uintptr(to), uintptr(most), 0, 0, 0)
	return int64(count), err
}

// hasEvents leaves them where they are.
func (s *systemEpoll) hasEvents() bool {
	r, now := request{number: int32(s.handle), wanted: uint16(In)}, syscall.Timespec{}
	count, _ := native.Long(syscall.SYS_PPOLL, uintptr(unsafe.Pointer(&r)), 1, uintptr(unsafe.Pointer(&now)), 0, 0, 0)
	return count > 0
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
