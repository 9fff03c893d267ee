//go:build amd64 || arm64

package process

import "syscall"

func hasEnded(pid int) bool {
	const noSuchProcess = syscall.Errno(87) // ERROR_INVALID_PARAMETER
	process, err := syscall.OpenProcess(syscall.SYNCHRONIZE, false, uint32(pid))
	if err != nil {
		return err == noSuchProcess
	}
	defer syscall.CloseHandle(process)
	event, err := syscall.WaitForSingleObject(process, 0)
	return err == nil && event == syscall.WAIT_OBJECT_0
}
