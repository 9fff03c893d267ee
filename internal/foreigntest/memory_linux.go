package foreigntest

import (
	"errors"
	"fmt"
	"os"
	"syscall"
	"testing"
)

// LimitAddressSpace leaves the process so many more bytes, until lift is called. qemu-user ignores it.
func LimitAddressSpace(t *testing.T, bytes int) (lift func()) {
	var old syscall.Rlimit
	var pages int
	text, readErr := os.ReadFile("/proc/self/statm")
	_, scanErr := fmt.Sscan(string(text), &pages)
	if err := errors.Join(readErr, scanErr,
		syscall.Getrlimit(syscall.RLIMIT_AS, &old),
		syscall.Setrlimit(syscall.RLIMIT_AS, &syscall.Rlimit{Cur: uint64(pages*os.Getpagesize() + bytes), Max: old.Max}),
	); err != nil {
		t.Fatal(err)
	}
	return func() { _ = syscall.Setrlimit(syscall.RLIMIT_AS, &old) }
}
