//go:build amd64 || arm64

package process

import "syscall"

func processorTime() (nanoseconds int64, err error) {
	self, err := syscall.GetCurrentProcess()
	if err != nil {
		return 0, err
	}
	var created, ended, system, user syscall.Filetime
	err = syscall.GetProcessTimes(self, &created, &ended, &system, &user)
	ticks := func(t syscall.Filetime) int64 { return int64(t.HighDateTime)<<32 | int64(t.LowDateTime) }
	return 100 * (ticks(system) + ticks(user)), err
}
