package rt_test

import (
	"fmt"

	"github.com/rustgo/rustgo/rt"
)

// The generated assembly defines this.
var table rt.Table

// This is the outline of what rustgo generated, for version 2 of the contract, for
//
//	pub fn double(x: u64) -> u64
//
// It runs only beside that assembly.
func Example() {
	const _ = rt.SupportsContract2
	image := rt.NewImage(rt.ImageSpec{Package: "hello", Stack: 8 << 20, Tables: map[int]*rt.Table{1: &table}})
	double := rt.Bind[func(uint64) uint64](image, 0, rt.EntrySpec{
		Name:      "Double",
		Arguments: []string{"x"},
		Params:    []rt.Param{{Kind: rt.Count}},
		Results:   1,
	})
	fmt.Println(double(21))
}
