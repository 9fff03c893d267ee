//go:build amd64 || arm64

package files

import (
	"syscall"

	"github.com/rustgo/rustgo/internal/numbers"
	"github.com/rustgo/rustgo/internal/services/kernel"
	"github.com/rustgo/rustgo/internal/services/native"
)

// anyRecordLock serves every command, on every kind of descriptor.
var anyRecordLock = kernel.HandlerOf(&kernel.Request{Service: numbers.ServiceLockRecord})

func init() { kernel.Replace(numbers.ServiceLockRecord, lockRecord) }

// lockRecord makes the system call itself, for the reason that read does. SQLite takes and drops
// a lock around each query. The caller's struct flock is already Linux's.
func lockRecord(guest kernel.Guest, r *kernel.Request) {
	c := kernel.Call{Words: &r.Args}
	open, err := kernel.Acquire(c.Int(0))
	if err != nil {
		r.Answer(0, err)
		return
	}
	failure := syscall.EINTR
	if f, ok := open.Descriptor.(*file); ok && c.Int(1) == kernel.SetLock {
		_, _, failure = syscall.Syscall6(native.Fcntl, f.native, syscall.F_SETLK, uintptr(c.Words[2]), 0, 0, 0)
	}
	switch failure {
	case 0:
		r.Answer(0, nil)
	case syscall.EINTR:
		anyRecordLock(guest, r)
	default:
		r.Answer(0, failure)
	}
	open.Release()
}
