package core_test

import (
	"fmt"
	"unsafe"

	rt "github.com/rustgo/rustgo/rt/core"
)

// The generated assembly defines this.
var table rt.Table

// This is the outline of what rustgo generates for
//
//	pub fn sum(values: &[u32]) -> u64
//
// It runs only beside that assembly.
func Example() {
	const _ = rt.SupportsContract3
	image := rt.NewImage(rt.ImageSpec{Package: "hello", Stack: 8 << 20, Tables: map[int]*rt.Table{1: &table}})
	sum := rt.Bind[func(uintptr, int) uint64](image, 0, rt.EntrySpec{
		Name:      "Sum",
		Arguments: []string{"values"},
		Params:    []rt.Param{{Kind: rt.Slice, Size: 4}},
		Results:   1,
	})

	values := []uint32{40, 2}
	// The pointer becomes a number in the call itself, so that the stack cannot move in between.
	fmt.Println(sum(uintptr(unsafe.Pointer(unsafe.SliceData(values))), len(values)))
}
