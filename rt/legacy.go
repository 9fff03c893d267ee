package rt

import "github.com/rustgo/rustgo/internal/call"

// Only packages from older generators use what is in this file.

// These are as SupportsContract3.
const (
	SupportsContract1 = true
	SupportsContract2 = true
)

// Count is the same as Bits.
const Count = call.Count

// An Invoker is a CallerInvoker that is not told which goroutine calls.
type Invoker func(index int, words, pointers, out *byte) (value, status uint64)

// NewLibrary starts the Rust code of a package that makes its own cgo calls rather than
// use package cgolib.
func NewLibrary(invoke Invoker, specs []EntrySpec) *Library {
	return StartLibrary(func(index int, _ uint64, words, pointers, out *byte) (value, status uint64) {
		return invoke(index, words, pointers, out)
	}, 0, specs)
}
