//go:build cgo

package cgolib_test

import (
	"fmt"
	"unsafe"

	"github.com/rustgo/rustgo/rt/cgolib"
	rt "github.com/rustgo/rustgo/rt/core"
)

// The generated file gets this from its C preamble.
var dispatch unsafe.Pointer

// This is the outline of what the cgo backend generates for
//
//	pub fn add(a: u64, b: u64) -> u64
//
// It runs only beside the crate's archive.
func ExampleNew() {
	library := cgolib.New(cgolib.Spec{
		Package: "hello", Stack: 8 << 20, Dispatch: dispatch,
		Entries: []rt.EntrySpec{{
			Name:      "Add",
			Arguments: []string{"a", "b"},
			Params:    []rt.Param{{Kind: rt.Bits}, {Kind: rt.Bits}},
			Results:   1,
		}},
	})
	fmt.Println(library.Call(0, []uint64{40, 2}, nil)[0])
}
