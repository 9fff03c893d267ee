package rt

// Only packages from older generators use what is in this file.

// SupportsContract1 is defined by every runtime that can run packages generated
// for version 1 of the contract.
const SupportsContract1 = true

// An Invoker is a CallerInvoker that is not told which goroutine calls.
type Invoker func(index int, words, pointers, out *byte) (value, status uint64)

// NewLibrary starts the Rust code of a package that makes its own cgo calls rather than
// use package cgolib.
func NewLibrary(invoke Invoker, specs []EntrySpec) *Library {
	return StartLibrary(func(index int, _ uint64, words, pointers, out *byte) (value, status uint64) {
		return invoke(index, words, pointers, out)
	}, 0, specs)
}
