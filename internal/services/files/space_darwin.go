//go:build amd64 || arm64

package files

import (
	"sync"
	"syscall"
	"unsafe"

	"github.com/rustgo/rustgo/internal/services/errno"
	"github.com/rustgo/rustgo/internal/services/native"
)

// lengthening keeps one allocate from cutting off what another has added. macOS can only set a length.
var lengthening sync.Mutex

// allocate can reserve space only beyond the file's end: holes before it stay holes.
func (f *file) allocate(mode int, offset, size int64) error {
	if mode != 0 {
		return errno.EOPNOTSUPP
	}
	return f.with(func(fd int) error {
		var s syscall.Stat_t
		if err := syscall.Fstat(fd, &s); err != nil || s.Size >= offset+size {
			return err
		}
		more := syscall.Fstore_t{Flags: syscall.F_ALLOCATEALL, Posmode: syscall.F_PEOFPOSMODE, Length: offset + size - s.Size}
		if _, err := native.Int(native.Fcntl, uintptr(fd), syscall.F_PREALLOCATE, uintptr(unsafe.Pointer(&more))); err != nil {
			return err
		}
		lengthening.Lock()
		defer lengthening.Unlock()
		if err := syscall.Fstat(fd, &s); err != nil || s.Size >= offset+size {
			return err
		}
		return syscall.Ftruncate(fd, offset+size)
	})
}
