package main

import "github.com/rustgo/rustgo/tests/calls"

func steps() uint64 {
	sum := calls.AddLeaf(0, 1)
	sum = calls.AddDirect(sum, 2)
	sum = calls.AddSwitched(sum, 3)
	sum = calls.AddBlocking(sum, 4)
	return sum
}

func main() {
	for range 3 {
		steps()
		calls.BurnDirect(1)
		calls.BurnSwitched(1)
		calls.BurnBlocking(1)
	}
}
