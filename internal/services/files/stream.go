//go:build (linux || darwin || freebsd || windows) && (amd64 || arm64)

package files

import (
	"os"

	"github.com/rustgo/rustgo/internal/services/errno"
	"github.com/rustgo/rustgo/internal/services/kernel"
)

// A stream is a file that Go made: a pipe, or a standard stream. Go's poller may be watching it,
// so its transfers go through the os.File.
type stream struct {
	file
	// borrowed means that it is Go's to close.
	borrowed bool
}

func newStream(from *os.File, flags int32, borrowed bool) *stream {
	s := &stream{file: file{os: from}, borrowed: borrowed}
	s.flags.Store(flags)
	return s
}

func standardStream(number int) kernel.Descriptor {
	switch number {
	case 0:
		return newStream(os.Stdin, 0, true)
	case 1:
		return newStream(os.Stdout, openWrite, true)
	}
	return newStream(os.Stderr, openWrite, true)
}

func pipe(c kernel.Call) (int64, error) {
	r, w, err := os.Pipe()
	if err != nil {
		return 0, err
	}
	c.Words[1] = uint64(kernel.Add(newStream(w, openWrite, false)))
	return kernel.Add(newStream(r, 0, false)), nil
}

func (s *stream) Read(to kernel.Buffer, offset int64) (int64, error) {
	if !s.readable() {
		return 0, errno.EBADF
	}
	return s.read(to, offset)
}

func (s *stream) Write(from kernel.Buffer, offset int64) (int64, error) {
	if !s.writable() {
		return 0, errno.EBADF
	}
	return from.Drain(func(address, size uint64) (int64, error) { return s.write(address, size, offset) })
}

// SetFlags changes none: Go has set the system's, and relies on them.
func (s *stream) SetFlags(flags int) error {
	if flags&openChangeable != 0 {
		return errno.EOPNOTSUPP
	}
	return nil
}

// Backing serves a standard stream that is a file, which Go never closes.
func (s *stream) Backing() (b kernel.Backing, err error) {
	if (place{from: &s.file, itself: true}).kind(true) != modeRegular {
		return b, errno.ENODEV
	}
	b, _ = s.file.Backing()
	err = s.control(func(native uintptr) error { b.Native = native; return nil })
	return b, err
}

func (s *stream) Close() error {
	if s.borrowed {
		return nil
	}
	return s.file.Close()
}
