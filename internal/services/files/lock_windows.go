//go:build amd64 || arm64

package files

import (
	"math"
	"syscall"
	"unsafe"

	"github.com/rustgo/rustgo/internal/services/errno"
	"github.com/rustgo/rustgo/internal/services/native"
)

var lockFileEx, unlockFileEx = native.Kernel32.NewProc("LockFileEx"), native.Kernel32.NewProc("UnlockFileEx")

// The operations of flock.
const (
	lockShared    = 1
	lockExclusive = 2
	lockNoWait    = 4
	lockRelease   = 8
)

// Lock drops the lock that the file has before it takes another, as flock does.
func (f *file) Lock(operation int) error {
	const failImmediately, exclusive = 1, 2
	const notLocked, lockViolation syscall.Errno = 158, 33
	const all = math.MaxUint32
	return f.control(func(handle uintptr) error {
		ok, _, err := unlockFileEx.Call(handle, 0, all, all, uintptr(unsafe.Pointer(new(syscall.Overlapped))))
		if uint32(ok) == 0 && err != notLocked && err != lockViolation {
			return err
		}
		var flags uintptr
		switch operation &^ lockNoWait {
		case lockRelease:
			return nil
		case lockExclusive:
			flags = exclusive
		case lockShared:
		default:
			return errno.EINVAL
		}
		if operation&lockNoWait != 0 {
			flags |= failImmediately
		}
		if ok, _, err := lockFileEx.Call(handle, flags, 0, all, all, uintptr(unsafe.Pointer(new(syscall.Overlapped)))); uint32(ok) == 0 {
			return err
		}
		return nil
	})
}
