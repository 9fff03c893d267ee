//go:build (linux || darwin || freebsd) && (amd64 || arm64)

package files

import (
	"errors"
	"os"
	"syscall"

	"github.com/rustgo/rustgo/internal/services/errno"
	"github.com/rustgo/rustgo/internal/services/kernel"
)

// whenReady runs try until it stops failing with EAGAIN, and parks the goroutine in between.
// Go's own transfers in that direction wait meanwhile.
func (s *stream) whenReady(direction func(syscall.RawConn, func(uintptr) bool) error, try func(fd uintptr) error) error {
	conn, err := s.os.SyscallConn()
	if err != nil {
		return err
	}
	switch stopped := direction(conn, func(fd uintptr) bool { err = try(fd); return err != syscall.EAGAIN }); {
	case errors.Is(stopped, os.ErrDeadlineExceeded):
		return stopped
	case stopped != nil && err == nil:
		return errno.EBADF
	}
	return err
}

func (s *stream) read(to kernel.Buffer, offset int64) (n int64, err error) {
	err = s.whenReady(syscall.RawConn.Read, func(fd uintptr) (err error) {
		n, err = reading.transfer(fd, to, offset)
		return err
	})
	return n, err
}

// write goes on until the system has taken all, as a write to a blocking pipe does.
func (s *stream) write(address, size uint64, offset int64) (done int64, err error) {
	err = s.whenReady(syscall.RawConn.Write, func(fd uintptr) error {
		for {
			n, err := writing.transfer(fd, kernel.Buffer{Address: address + uint64(done), Size: size - uint64(done)}, offset)
			if done += n; n == 0 || done == int64(size) || offset >= 0 {
				return err
			}
		}
	})
	if done > 0 {
		return done, nil
	}
	if err == syscall.EPIPE && size > 0 {
		// Go ends a program whose standard output nobody reads, when it meets the error itself.
		first := kernel.Load[[1]byte](address)
		n, err := s.os.Write(first[:])
		return int64(n), err
	}
	return 0, err
}
