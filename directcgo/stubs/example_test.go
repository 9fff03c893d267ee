//go:build cgo && (linux || darwin || windows) && (amd64 || arm64)

package stubs_test

import (
	"fmt"
	"unsafe"

	"github.com/rustgo/rustgo/directcgo/stubs"
	"github.com/rustgo/rustgo/internal/csample"
)

var state stubs.V2

func ExampleV2_Call() {
	// The body unpacks these and calls fn. cmd/directcgo writes bodies in assembly.
	args := struct {
		fn   unsafe.Pointer
		pair [2]int32
		sum  int32
	}{fn: csample.Sum, pair: [2]int32{40, 2}}

	state.Call(csample.SumBody, unsafe.Pointer(&args))
	fmt.Println(args.sum)
	// Output: 42
}
