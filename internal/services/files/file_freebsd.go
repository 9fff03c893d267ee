//go:build amd64 || arm64

package files

import "syscall"

const systemDirect, systemNoAccessTime = syscall.O_DIRECT, unavailable

func (f *file) Sync(bool) error { return f.os.Sync() }
