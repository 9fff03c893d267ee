package rt

import (
	"github.com/rustgo/rustgo/internal/library"
	"github.com/rustgo/rustgo/rt/core"
)

type (
	// A Library is a generated package's Rust code, linked through cgo.
	Library = library.Library
	// A CallerInvoker calls one of a Library's entries through cgo.
	CallerInvoker = library.Invoker
)

// StartLibrary starts a package's Rust code. currentCaller is
// a C function that returns what invoke was told for the call on its thread.
func StartLibrary(invoke CallerInvoker, currentCaller uintptr, specs []EntrySpec) *Library {
	return library.Start(invoke, currentCaller, 0, specs)
}

// An Invoker is a CallerInvoker that is not told which goroutine calls.
type Invoker func(index int, words, pointers, out *byte) (value, status uint64)

// NewLibrary starts the Rust code of a package that makes its own cgo calls rather than
// use package cgolib.
func NewLibrary(invoke Invoker, specs []EntrySpec) *Library {
	return StartLibrary(func(index int, _ uint64, words, pointers, out *byte) (value, status uint64) {
		return invoke(index, words, pointers, out)
	}, 0, specs)
}

// Retype is [core.Retype].
func Retype[F, G any](f G) F { return core.Retype[F](f) }
