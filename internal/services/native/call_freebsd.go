//go:build amd64 || arm64

package native

import "syscall"

// The functions that each system names in its own way.
const (
	Poll   = syscall.SYS_POLL
	Pread  = syscall.SYS_PREAD
	Pwrite = syscall.SYS_PWRITE
)
