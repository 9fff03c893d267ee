//go:build amd64 || arm64

package files

import (
	"syscall"

	"github.com/rustgo/rustgo/internal/numbers"
	"github.com/rustgo/rustgo/internal/services/kernel"
	"github.com/rustgo/rustgo/internal/services/native"
)

func init() { kernel.Replace(numbers.ServiceRead, read) }

// read makes a database's usual system call itself. After one the CPU mispredicts every return,
// so each frame around it costs a hundredth of a cached read.
func read(_ kernel.Guest, r *kernel.Request) {
	c := kernel.Call{Words: &r.Args}
	open, err := kernel.Acquire(c.Int(0))
	if err != nil {
		r.Answer(0, err)
		return
	}
	to, offset := c.Buffer(), c.Long(3)
	n, failure := uintptr(0), syscall.EINTR
	if f, ok := open.Descriptor.(*file); ok && offset >= 0 {
		n, _, failure = syscall.Syscall6(native.Pread, f.native, uintptr(to.Address), uintptr(to.Size), uintptr(offset), 0, 0)
	}
	switch failure {
	case 0:
		r.Answer(int64(n), nil)
	case syscall.EINTR:
		r.Answer(open.Read(to, offset))
	default:
		r.Answer(0, failure)
	}
	open.Release()
}
