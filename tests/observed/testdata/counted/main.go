package main

import (
	"unsafe"

	"github.com/rustgo/rustgo/tests/calls"
)

//go:noinline
func mark() {}

//go:noinline
func add(a, b uint64) uint64 { return a + b }

//go:noinline
func callee(p *uint64) uint64 { return *p }

// read is calls.ReadDirect in Go.
//
//go:noinline
func read(p *uint64) uint64 { return callee(p) ^ 1 }

// word is a variable, as most arguments are.
var word uint64

func main() {
	for range 20 {
		mark()
		add(word, word)
		mark()
		calls.AddLeaf(word, word)
		mark()
		read(&word)
		mark()
		calls.ReadDirect(uint64(uintptr(unsafe.Pointer(&word))))
		mark()
		calls.AddChecked(word, word)
		mark()
		calls.AddSwitched(word, word)
		mark()
	}
}
