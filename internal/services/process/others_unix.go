//go:build (linux || darwin || freebsd) && (amd64 || arm64)

package process

import "syscall"

// hasEnded sends signal 0, which only asks.
func hasEnded(pid int) bool { return syscall.Kill(pid, 0) == syscall.ESRCH }
