package rt

import (
	"unsafe"

	"github.com/rustgo/rustgo/internal/library"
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

// Retype returns f as an F, which differs only in taking a uintptr for each
// unsafe.Pointer. Callers' memory then does not escape, and f still keeps it alive.
func Retype[F, G any](f G) F { return *(*F)(unsafe.Pointer(&f)) }
