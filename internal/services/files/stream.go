//go:build (linux || darwin || freebsd || windows) && (amd64 || arm64)

package files

import (
	"os"

	"github.com/rustgo/rustgo/internal/services/errno"
	"github.com/rustgo/rustgo/internal/services/kernel"
)

// A stream is a standard stream, which is Go's to close. Go's poller may be watching it, so its
// transfers go through the os.File.
type stream struct{ file }

func newStream(from *os.File, flags int32) *stream {
	s := &stream{file{os: from}}
	s.flags.Store(flags)
	return s
}

func standardStream(number int) kernel.Descriptor {
	switch number {
	case 0:
		return newStream(os.Stdin, 0)
	case 1:
		return newStream(os.Stdout, openWrite)
	}
	return newStream(os.Stderr, openWrite)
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

func (*stream) Close() error { return nil }
