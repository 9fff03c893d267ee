package main

import "github.com/rustgo/rustgo/tests/calls"

func main() {
	level, vectors := calls.CPU()
	println("level", level, "vectors", vectors)
}
