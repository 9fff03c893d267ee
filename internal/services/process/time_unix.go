//go:build (linux || darwin || freebsd) && (amd64 || arm64)

package process

import "syscall"

func processorTime() (nanoseconds int64, err error) {
	var usage syscall.Rusage
	err = syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return usage.Utime.Nano() + usage.Stime.Nano(), err
}
