//go:build (linux || darwin || freebsd) && (amd64 || arm64)

package files

import (
	"runtime"
	"slices"
	"syscall"

	"github.com/rustgo/rustgo/internal/services/errno"
	"github.com/rustgo/rustgo/internal/services/kernel"
)

// The system's commands from kernel.GetLock on, and its kinds of lock by Linux's numbers.
var (
	lockCommands = [...]int{syscall.F_GETLK, syscall.F_SETLK, syscall.F_SETLKW}
	lockKinds    = [...]int16{syscall.F_RDLCK, syscall.F_WRLCK, syscall.F_UNLCK}
)

func (f *file) LockRecord(command int, r *kernel.Record) error {
	switch index := command - kernel.GetLock; {
	case uint(r.Kind) >= uint(len(lockKinds)):
		return errno.EINVAL
	case uint(index) < uint(len(lockCommands)):
		command = lockCommands[index]
	case runtime.GOOS != "linux":
		return errno.EINVAL // as from a kernel that has no locks of open files
	}
	lock := syscall.Flock_t{Type: lockKinds[r.Kind], Whence: r.Whence, Start: r.Start, Len: r.Length, Pid: r.Process}
	if err := f.with(func(fd int) error { return syscall.FcntlFlock(uintptr(fd), command, &lock) }); err != nil {
		return err
	}
	r.Kind = int16(slices.Index(lockKinds[:], lock.Type))
	r.Whence, r.Start, r.Length, r.Process = lock.Whence, lock.Start, lock.Len, lock.Pid
	return nil
}

// dropRecords has nothing to do: the system sees to it when the file is closed.
func (f *file) dropRecords() {}
