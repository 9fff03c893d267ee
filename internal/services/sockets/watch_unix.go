//go:build (linux || darwin || freebsd) && (amd64 || arm64)

package sockets

import (
	"os"
	"sync"
	"syscall"
	"time"

	"github.com/rustgo/rustgo/internal/services/poll"
)

// watchers are the goroutines that pass on what Go's poller sees of a socket. The one for input
// lasts until the socket closes. The one for room lasts only while that is wanted, since a socket
// nearly always has room.
type watchers struct {
	mu sync.Mutex
	// file joins the socket to the poller, and owns the handle once it is there.
	file                       *os.File
	closed, writing, wantsRoom bool
}

// watch sees to it that Notify follows the next input, and the wanted events.
func (s *socket) watch(wanted poll.Events) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.file == nil {
		s.file = os.NewFile(uintptr(s.handle), "socket")
		go s.follow(syscall.RawConn.Read, func() bool { return false })
	}
	if wanted&poll.Out != 0 {
		if s.wantsRoom = true; !s.writing {
			s.writing = true
			go s.follow(syscall.RawConn.Write, s.roomIsUnwanted)
		}
	}
}

// watchAfter is watch for a socket that has just been found ready.
func (s *socket) watchAfter(_, wanted poll.Events) { s.watch(wanted) }

// roomIsUnwanted comes before a Notify, after which whoever still lacks room asks again.
func (s *socket) roomIsUnwanted() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.writing, s.wantsRoom = s.wantsRoom, false
	return !s.writing
}

// follow calls Notify at each edge in one direction, and once when it has begun to listen, so that
// none is missed. It ends when enough reports true, or the socket closes.
func (s *socket) follow(direction func(syscall.RawConn, func(uintptr) bool) error, enough func() bool) {
	conn, _ := s.file.SyscallConn() // fails only for a nil file
	for direction(conn, func(uintptr) bool {
		stop := enough()
		s.Notify()
		return stop
	}) != nil {
		s.mu.Lock()
		closed := s.closed
		s.mu.Unlock()
		if closed {
			return
		}
		// The poller refuses a socket whose last event was only an error, until the next event.
		s.Notify()
		time.Sleep(10 * time.Millisecond)
	}
}

func (s *socket) closeHandle() error {
	s.mu.Lock()
	s.closed = true
	file := s.file
	s.mu.Unlock()
	if file == nil {
		return syscall.Close(s.handle)
	}
	return file.Close()
}
