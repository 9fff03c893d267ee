//go:build amd64 || arm64

package files

import (
	"syscall"

	"github.com/rustgo/rustgo/internal/services/errno"
	"github.com/rustgo/rustgo/internal/services/native"
)

func (f *file) allocate(mode int, offset, size int64) error {
	if mode != 0 {
		return errno.EOPNOTSUPP
	}
	return f.with(func(fd int) error {
		// This call returns the number of its error.
		switch number, err := native.Int(syscall.SYS_POSIX_FALLOCATE, uintptr(fd), uintptr(offset), uintptr(size)); {
		case err != nil || number == 0:
			return err
		case syscall.Errno(number) == syscall.EINVAL: // the arguments are right, so the file system cannot
			return errno.EOPNOTSUPP
		default:
			return syscall.Errno(number)
		}
	})
}
