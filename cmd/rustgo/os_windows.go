package main

import (
	"os"
	"os/exec"
	"syscall"
	"time"
)

// become runs program in place of this process.
func become(program string, args []string) error {
	command := exec.Command(program, args...)
	command.Stdin, command.Stdout, command.Stderr = os.Stdin, os.Stdout, os.Stderr
	return command.Run()
}

// lock takes the file at path until it is closed or the process dies. It calls waiting if it must wait.
func lock(path string, waiting func()) (*os.File, error) {
	const sharingViolation, shareNothing = syscall.Errno(32), 0
	name, err := syscall.UTF16PtrFromString(path)
	if err != nil {
		return nil, err
	}
	for first := true; ; first = false {
		handle, err := syscall.CreateFile(name, syscall.GENERIC_WRITE, shareNothing, nil,
			syscall.OPEN_ALWAYS, syscall.FILE_ATTRIBUTE_NORMAL, 0)
		if err == nil {
			return os.NewFile(uintptr(handle), path), nil
		}
		if err != sharingViolation {
			return nil, err
		}
		if first {
			waiting()
		}
		time.Sleep(200 * time.Millisecond)
	}
}
