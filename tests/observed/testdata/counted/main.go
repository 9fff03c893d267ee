package main

import (
	"errors"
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

var primes = [8]uint64{2, 3, 5, 7, 11, 13, 17, 19}

//go:noinline
func prime(index int) uint64 { return primes[index] }

//go:noinline
func subtract(a, b uint64) (uint64, error) {
	if b > a {
		return 0, errors.New("it is more")
	}
	return a - b, nil
}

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
		calls.AddCopied(word, word)
		mark()
		calls.AddSwitched(word, word)
		mark()
		calls.AddChecked(word, word)
		mark()
		prime(int(word))
		mark()
		calls.Prime(int(word))
		mark()
		subtract(word, word)
		mark()
		calls.Subtract(word, word)
		mark()
	}
}
