// Kernelinit is the first process of the virtual machine that scripts/kernel boots. It runs one
// test binary, prints its exit status on a line of its own, and turns the machine off.
package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"unsafe"
)

const pageSize = 16 << 10

func main() {
	status := 0
	if err := run(); err != nil {
		fmt.Println(err)
		status = 1
	}
	fmt.Printf("\nkernelinit: status %d\n", status)
	// The console is buffered, and TCSBRK waits until it is empty.
	const drain = 0x5409
	_, _, _ = syscall.Syscall(syscall.SYS_IOCTL, 1, drain, 1)
	_ = syscall.Reboot(syscall.LINUX_REBOOT_CMD_POWER_OFF)
}

func run() error {
	if os.Getpagesize() != pageSize {
		return fmt.Errorf("the kernel's pages have %d bytes, not %d", os.Getpagesize(), pageSize)
	}
	// The job is a folder, and the arguments.
	job, err := os.ReadFile("/job")
	environment, environmentErr := os.ReadFile("/environment")
	if err = errors.Join(err, environmentErr, mount("proc", "/proc"), mount("sysfs", "/sys"), mount("devtmpfs", "/dev"), raiseLoopback()); err != nil {
		return err
	}
	words := split(job)
	command := exec.Command("/test", words[1:]...)
	command.Dir, command.Env = words[0], split(environment)
	// Not os.Stdout itself: under go test, a test's output is no terminal.
	output := struct{ *os.File }{os.Stdout}
	command.Stdout, command.Stderr = output, output
	return command.Run()
}

// split takes apart strings that each end in NUL.
func split(list []byte) []string {
	return strings.Split(strings.TrimSuffix(string(list), "\x00"), "\x00")
}

func mount(kind, folder string) error {
	return errors.Join(os.MkdirAll(folder, 0o755), syscall.Mount(kind, folder, kind, 0, ""))
}

func raiseLoopback() error {
	socket, err := syscall.Socket(syscall.AF_INET, syscall.SOCK_DGRAM|syscall.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	request := struct {
		name  [syscall.IFNAMSIZ]byte
		flags uint16
		_     [22]byte
	}{name: [syscall.IFNAMSIZ]byte{'l', 'o'}, flags: syscall.IFF_UP}
	if _, _, errno := syscall.Syscall(syscall.SYS_IOCTL, uintptr(socket), syscall.SIOCSIFFLAGS, uintptr(unsafe.Pointer(&request))); errno != 0 {
		return errno
	}
	return nil
}
