// Package cgolib is the part of the cgo backend that needs the system's C
// headers: it gives Rust its stacks, and reports their overflow. It is apart from
// core so that the asm backend links no C. Only generated code should import it.
package cgolib

// #cgo !windows CFLAGS: -pthread
// #cgo !windows,!android,!darwin LDFLAGS: -pthread
// #cgo nocallback rustgo_run
// #include "library.h"
import "C"

import (
	"runtime"
	"strconv"
	"syscall"
	"unsafe"

	"github.com/rustgo/rustgo/internal/goruntime"
	"github.com/rustgo/rustgo/internal/library"
	"github.com/rustgo/rustgo/internal/stack"
	"github.com/rustgo/rustgo/rt/core"
)

func init() { goruntime.OpenPoller() }

// Spec describes a generated package. See "The cgo backend" in docs/contract.md.
type Spec struct {
	// Package is its name, for messages.
	Package string
	// Stack is its `stack` setting, in bytes.
	Stack uint64
	// Dispatch is the C function that calls any of its Entries.
	Dispatch unsafe.Pointer
	Entries  []core.EntrySpec
}

// A Library is a generated package's Rust code.
type Library = library.Library

// New starts a package's Rust code.
func New(spec Spec) *Library {
	size := strconv.FormatUint(spec.Stack>>10, 10) + " KiB"
	if spec.Stack%(1<<20) == 0 {
		size = strconv.FormatUint(spec.Stack>>20, 10) + " MiB"
	}
	// A fault handler can only write what is ready.
	overflow := func(what string) *C.char {
		return C.CString("fatal error: rustgo: stack overflow in package " + spec.Package + ": " + what +
			"\nIf the Rust code does not recurse without end, raise the `stack` setting of package " +
			spec.Package + " under [package.metadata.rustgo] in its Cargo.toml.\n\n")
	}
	opened, err := C.rustgo_open(spec.Dispatch, C.size_t(spec.Stack),
		overflow("the call needs more than its "+size+" of stack"),
		overflow("a thread that it started needs more than "+size+" of stack"))
	if opened == 0 {
		stack.Fatal("cannot start package " + spec.Package + ": " + err.Error())
	}
	return library.Start(func(index int, caller uint64, words, pointers, out *byte) (value, status uint64) {
		returned := false
		defer func() {
			if !returned {
				refuseCgoExport(spec.Package)
			}
		}()
		r := C.rustgo_run(opened, C.int(index), C.uint64_t(caller), chars(words), chars(pointers), chars(out))
		returned = true
		if r.status == C.RUSTGO_NO_STACK {
			// Only an entry needs a stack, and its caller has locked the thread.
			runtime.UnlockOSThread()
			panic(stack.Exhausted(uintptr(spec.Stack), " for package "+spec.Package, syscall.Errno(r.value)))
		}
		if uint32(r.status) == C.RUSTGO_EXCEPTION {
			stack.Fatal("exception 0x" + strconv.FormatUint(uint64(r.status>>32), 16) + " in package " + spec.Package +
				", at PC=0x" + strconv.FormatUint(uint64(r.value), 16))
		}
		return uint64(r.value), uint64(r.status)
	}, uintptr(C.rustgo_caller), spec.Stack, spec.Entries)
}

// refuseCgoExport ends the panic with which Go meets a callback from a nocallback function.
// Recovering would skip Rust's frames. Where Rust's stack lies below the thread's,
// Go stops the program itself before this, with "morestack on g0". So would stack.Fatal.
func refuseCgoExport(pkg string) {
	print("fatal error: rustgo: package ", pkg, " called a Go function that cgo exports, on the thread of a call\n",
		"Pass the function to Rust as a callback, or call it from another thread.\n")
	syscall.Exit(2)
}

// chars spares p cgo's check, which a *C.char does not get.
func chars(p *byte) *C.char { return (*C.char)(unsafe.Pointer(p)) }
