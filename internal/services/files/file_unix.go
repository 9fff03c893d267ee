//go:build (linux || darwin || freebsd) && (amd64 || arm64)

package files

import (
	"runtime"
	"syscall"
	"unsafe"

	"github.com/rustgo/rustgo/internal/services/errno"
	"github.com/rustgo/rustgo/internal/services/kernel"
	"github.com/rustgo/rustgo/internal/services/native"
)

// systemState is empty: the system keeps the file's position and locks.
type systemState struct{}

// A direction is the system's four ways to read, or to write.
type direction struct{ one, oneAt, many, manyAt uintptr }

var (
	reading = direction{native.Read, native.Pread, native.Readv, native.Preadv}
	writing = direction{native.Write, native.Pwrite, native.Writev, native.Pwritev}
)

// transfer is one system call. Every system lays out an iovec as Linux does.
func (d *direction) transfer(fd uintptr, b kernel.Buffer, offset int64) (int64, error) {
	if runtime.GOOS != "linux" {
		b = b.Limited()
	}
	function := d.one
	switch {
	case b.Many && offset >= 0:
		function = d.manyAt
	case b.Many:
		function = d.many
	case offset >= 0:
		function = d.oneAt
	}
	n, err := native.Long(function, fd, uintptr(b.Address), uintptr(b.Size), uintptr(offset), 0, 0)
	return int64(n), err
}

func (f *file) Read(to kernel.Buffer, offset int64) (int64, error) {
	return reading.transfer(f.native, to, offset)
}

func (f *file) Write(from kernel.Buffer, offset int64) (int64, error) {
	// Linux appends even when it is given an offset.
	if runtime.GOOS != "linux" && f.has(openAppend) {
		offset = -1
	}
	return writing.transfer(f.native, from, offset)
}

func (f *file) seek(offset int64, whence int) (int64, error) { return f.os.Seek(offset, whence) }

// with runs call with the system's descriptor.
func (f *file) with(call func(fd int) error) error {
	return f.control(func(fd uintptr) error {
		return native.Uninterrupted(func() error { return call(int(fd)) })
	})
}

// Lock relies on flock's operations having the same numbers on every system.
func (f *file) Lock(operation int) error {
	return f.with(func(fd int) error { return syscall.Flock(fd, operation) })
}

func (f *file) Terminal() error {
	return f.control(func(fd uintptr) error {
		var size [4]uint16
		if _, err := native.Int(native.Ioctl, fd, syscall.TIOCGWINSZ, uintptr(unsafe.Pointer(&size))); err != nil {
			return errno.ENOTTY
		}
		return nil
	})
}
