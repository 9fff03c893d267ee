//go:build amd64 || arm64

package native

import "syscall"

// The functions that each system names in its own way.
const (
	Pread  = syscall.SYS_PREAD64
	Pwrite = syscall.SYS_PWRITE64
)
