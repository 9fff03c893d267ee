package main

import "github.com/rustgo/rustgo/tests/calls"

//go:noinline
func mark() {}

//go:noinline
func add(a, b uint64) uint64 { return a + b }

//go:noinline
func callee(value uint64) uint64 { return value }

//go:noinline
func addWithCallee(a, b uint64) uint64 { return callee(a + b) }

func main() {
	for range 20 {
		mark()
		add(1, 2)
		mark()
		calls.AddLeaf(1, 2)
		mark()
		addWithCallee(1, 2)
		mark()
		calls.AddDirect(1, 2)
		mark()
		calls.AddChecked(1, 2)
		mark()
	}
}
