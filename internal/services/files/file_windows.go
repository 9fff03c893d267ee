//go:build amd64 || arm64

package files

import (
	"io"
	"sync"
	"sync/atomic"
	"syscall"
	"unsafe"

	"github.com/rustgo/rustgo/internal/services/errno"
	"github.com/rustgo/rustgo/internal/services/kernel"
	"github.com/rustgo/rustgo/internal/services/mapping"
	"github.com/rustgo/rustgo/internal/services/native"
)

var readFile, writeFile = native.Kernel32.NewProc("ReadFile"), native.Kernel32.NewProc("WriteFile")

// systemState is what Unix would keep for an open file.
type systemState struct {
	// regular is false for a directory, a device, a pipe and a stream, which have no position.
	regular bool
	// position takes the place of Windows' own, which a transfer at an offset moves.
	position int64
	moving   sync.Mutex
	// id is nil until the file is first used for a record lock.
	id atomic.Pointer[native.FileID]
}

// atEnd is the offset with which Windows appends.
const atEnd = -1

// transfer is one call of ReadFile or WriteFile. Only a regular file has offsets.
func (f *file) transfer(function *syscall.LazyProc, address, size uint64, offset int64) (int64, error) {
	var done uint32
	var at *syscall.Overlapped
	if f.regular {
		at = &syscall.Overlapped{Offset: uint32(offset), OffsetHigh: uint32(offset >> 32)}
	}
	ok, _, err := syscall.SyscallN(function.Addr(), f.native, uintptr(address), uintptr(size),
		uintptr(unsafe.Pointer(&done)), uintptr(unsafe.Pointer(at)))
	ended := function == readFile && (err == syscall.ERROR_HANDLE_EOF || err == syscall.ERROR_BROKEN_PIPE)
	if uint32(ok) == 0 && done == 0 && !ended {
		return 0, err
	}
	return int64(done), nil
}

// move makes a transfer at offset or, if that is negative, at the position.
func (f *file) move(function *syscall.LazyProc, address, size uint64, offset int64) (int64, error) {
	if offset >= 0 || !f.regular {
		return f.transfer(function, address, size, offset)
	}
	f.moving.Lock()
	defer f.moving.Unlock()
	n, err := f.transfer(function, address, size, f.position)
	f.position += n
	return n, err
}

func (f *file) Read(to kernel.Buffer, offset int64) (int64, error) {
	switch {
	case !f.readable():
		return 0, errno.EBADF
	case !f.regular && (place{from: f, itself: true}).kind(true) == modeDirectory:
		return 0, errno.EISDIR
	}
	return to.Fill(func(address, size uint64) (int64, error) { return f.move(readFile, address, size, offset) })
}

func (f *file) Write(from kernel.Buffer, offset int64) (int64, error) {
	if !f.writable() {
		return 0, errno.EBADF
	}
	return from.Drain(func(address, size uint64) (int64, error) {
		if !f.regular || !f.has(openAppend) {
			return f.move(writeFile, address, size, offset)
		}
		// Linux appends even when it is given an offset, but then leaves the position.
		n, err := f.transfer(writeFile, address, size, atEnd)
		if n > 0 && offset < 0 {
			_, _ = f.seek(0, io.SeekEnd) // the bytes are written, whatever this says
		}
		return n, err
	})
}

func (f *file) seek(offset int64, whence int) (int64, error) {
	if !f.regular {
		return f.os.Seek(offset, whence)
	}
	f.moving.Lock()
	defer f.moving.Unlock()
	switch whence {
	case io.SeekCurrent:
		offset += f.position
	case io.SeekEnd:
		_, size, err := native.Describe(f.native)
		if err != nil {
			return 0, err
		}
		offset += size
	}
	if offset < 0 {
		return 0, errno.EINVAL
	}
	f.position = offset
	return offset, nil
}

// Sync also serves a directory, and a file that is open for reading, as Linux does. Windows
// flushes only through a handle that can write.
func (f *file) Sync(bool) error {
	if f.regular {
		if err := mapping.FlushViews(f.native); err != nil {
			return err
		}
	}
	if f.writable() {
		return f.os.Sync()
	}
	const invalidFunction, writeProtected, sharingViolation syscall.Errno = 1, 19, 32
	switch err := f.withWriter(syscall.FlushFileBuffers); {
	case err == syscall.ERROR_ACCESS_DENIED || err == writeProtected:
		return nil // what cannot be written has nothing of ours to flush
	case !f.regular && (err == invalidFunction || err == sharingViolation):
		return nil // Windows programs never flush a directory, and not every one allows it
	default:
		return err
	}
}

func (f *file) Terminal() error {
	return f.control(func(handle uintptr) error {
		if syscall.GetConsoleMode(syscall.Handle(handle), new(uint32)) != nil {
			return errno.ENOTTY
		}
		return nil
	})
}
