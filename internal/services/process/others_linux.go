//go:build amd64 || arm64

package process

import (
	"math"
	"syscall"
)

// realm names this process's namespace of pids. Without /proc it is unknown, and 0.
func realm() uint32 {
	var namespace syscall.Stat_t
	_ = syscall.Stat("/proc/self/ns/pid", &namespace)
	return uint32(namespace.Ino)
}

// wakeOthers wakes them all, since our own waiters do not pass a wake on to the kernel's.
func wakeOthers(address uintptr) {
	const wake = 1
	_, _, _ = syscall.Syscall(syscall.SYS_FUTEX, address, wake, math.MaxInt32)
}
