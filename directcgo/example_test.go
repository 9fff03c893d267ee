//go:build cgo

package directcgo_test

import (
	"fmt"
	"unsafe"

	"github.com/rustgo/rustgo/directcgo"
	"github.com/rustgo/rustgo/internal/csample"
)

func ExampleCall() {
	// The address of void sum(const int32_t pair[2], int32_t *sum), from cgo or dlsym.
	fn := csample.Sum

	pair, sum := [2]int32{40, 2}, int32(0)
	directcgo.Call(fn, unsafe.Pointer(&pair), unsafe.Pointer(&sum))
	fmt.Println(sum)
	// Output: 42
}
