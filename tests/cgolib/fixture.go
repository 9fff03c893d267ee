// Package cgolib tests rt/cgolib with C in place of a crate, so that it also runs on systems
// for which this machine has no Rust target.
package cgolib

// void *dispatcher(void);
import "C"

import (
	"github.com/rustgo/rustgo/rt"
	"github.com/rustgo/rustgo/rt/cgolib"
)

const stackSize = 24 << 20

// The entries of fixture.c.
const (
	inCall = iota
	inThread
	exportInThread
	currentCaller
	unwinds
	fault
	entryCount
)

var library = start()

func start() *rt.Library {
	entries := make([]rt.EntrySpec, entryCount)
	for i := range entries {
		entries[i] = rt.EntrySpec{Name: "entry", Results: 1}
	}
	return cgolib.New(cgolib.Spec{Package: "fixture", Stack: stackSize, Dispatch: C.dispatcher(), Entries: entries})
}

func call(entry int) uint64 { return library.Call(entry, []uint64{0}, nil)[0] }

// useStack recurses until it has used at least size bytes, and returns how many it has.
func useStack(entry int, size uint64) uint64 { return library.Call(entry, []uint64{size}, nil)[0] }

var exportBody func()

//export exported
func exported() { exportBody() }

// inExport runs body on a thread that the library has started, which then uses size bytes of stack.
func inExport(body func(), size uint64) uint64 {
	exportBody = body
	return useStack(exportInThread, size)
}
