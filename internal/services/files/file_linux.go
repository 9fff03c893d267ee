//go:build amd64 || arm64

package files

import "syscall"

const systemDirect, systemNoAccessTime = syscall.O_DIRECT, syscall.O_NOATIME

func (f *file) Sync(dataOnly bool) error {
	if dataOnly {
		return f.with(syscall.Fdatasync)
	}
	return f.os.Sync()
}
