//go:build cgo

package cgocall_test

import (
	"fmt"
	"unsafe"

	"github.com/rustgo/rustgo/cgocall"
	"github.com/rustgo/rustgo/internal/csample"
)

func ExampleCallFuncG0P2() {
	// The address of void sum(const int32_t pair[2], int32_t *sum), from cgo or dlsym.
	fn := csample.Sum

	pair, sum := [2]int32{40, 2}, int32(0)
	cgocall.CallFuncG0P2(fn, unsafe.Pointer(&pair), unsafe.Pointer(&sum))
	fmt.Println(sum)
	// Output: 42
}
