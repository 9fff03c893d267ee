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
)

var library = cgolib.New(cgolib.Spec{
	Package: "fixture", Stack: stackSize, Dispatch: C.dispatcher(),
	Entries: []rt.EntrySpec{inCall: {Name: "inCall", Results: 1}, inThread: {Name: "inThread", Results: 1}},
})

// useStack recurses until it has used at least size bytes, and returns how many it has.
func useStack(entry int, size uint64) uint64 { return library.Call(entry, []uint64{size}, nil)[0] }
