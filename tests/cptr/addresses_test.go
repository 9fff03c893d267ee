//go:build cgo

package cptr

import (
	"os"
	"strings"
	"testing"
	"unsafe"

	"github.com/rustgo/rustgo/tests/cptr/binding"
	"github.com/rustgo/rustgo/tests/cptr/clib"
)

//go:noinline
func storeAtDepth(depth int) (plain, blocking int64) {
	if depth > 0 {
		return storeAtDepth(depth - 1)
	}
	binding.Address(clib.Store2, uintptr(unsafe.Pointer(&plain)), 1)
	binding.BlockingAddress(clib.Store2, uintptr(unsafe.Pointer(&blocking)), 2)
	return plain, blocking
}

// At some depths the slow path grows the stack that the addresses point into.
func TestAddressesOfLocalsFollowTheStack(t *testing.T) {
	// That takes the bounds of the stack, as docs/c-pointers.md says.
	if strings.Contains(os.Getenv("RUSTGO_DEBUG"), "all") {
		return
	}
	for depth := range 300 {
		sum := make(chan int64)
		go func() {
			plain, blocking := storeAtDepth(depth)
			sum <- plain + blocking
		}()
		equal(t, <-sum, 3)
	}
}
