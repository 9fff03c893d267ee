//go:build (linux || darwin || windows) && (amd64 || arm64)

package ccall

import (
	"unsafe"

	"github.com/rustgo/rustgo/internal/preempt"
)

// Switched calls fn(a, b, c) on a large stack, and InPlace on the goroutine's.
//
// They are register-ABI assembly, which Go reaches only through a func value.
// Arguments are integers so that they do not escape: convert each pointer in the
// call expression. The assembly either finishes without letting the stack move,
// or jumps to Go code that takes the same registers as pointers.
var Switched, InPlace func(fn, a, b, c uintptr)

// Written tells the compiler that C may write through these, and costs nothing. Where it sees
// no write, the compiler makes []byte(s) without a copy, and C would change the string.
//
//go:nosplit
func Written(a, b, c unsafe.Pointer) {
	for range 0 {
		*(*byte)(a), *(*byte)(b), *(*byte)(c) = 0, 0, 0
	}
}

// inPlaceRoom is the number of bytes that InPlace leaves for C above Go's own reserve.
const inPlaceRoom = 2048

// entryTable serves Switched.
var entryTable Table

// entryWay describes every call of Switched, which saves a, b and c after fn's place in its caller's frame.
var entryWay = preempt.Way{Kind: preempt.C, Arguments: 3, Offsets: [preempt.MaxPointers]uint32{8, 16, 24}}

var entryBank = Bank{givesWay: true, way: &entryWay}

// The assembly jumps through these, as it cannot name a register-ABI symbol.
//
//lint:ignore U1000 used from assembly
var switchedMissed, inPlaceMissed = callSwitched, callInPlace

// People pass sizes and flags as pointers, but Go crashes when it moves a stack
// that holds a pointer below 4096. So on its way through Go code such an argument
// is an address in this array, and run turns it back.
//
//lint:ignore U1000 used from assembly
var smallNumbers [smallLimit]byte

const smallLimit = 4096

func callSwitched(fn, a, b, c unsafe.Pointer) { entryTable.Call(&entryBank, fn, a, b, c, nil) }

// callInPlace makes room for the next call. This one is as well off on a large stack.
func callInPlace(fn, a, b, c unsafe.Pointer) {
	grow(0)
	entryTable.Call(&entryBank, fn, a, b, c, nil)
}

// grow leaves the goroutine with a stack on which InPlace finds its room.
//
//go:noinline
func grow(i int) byte {
	var room [inPlaceRoom + 256]byte
	room[i] = 1
	return room[len(room)-1-i]
}
