//go:build (linux || darwin || windows || freebsd) && (amd64 || arm64)

package goruntime

import (
	"iter"
	"reflect"
	"sync"
)

// iter.Pull runs its sequence on a goroutine of its own, a coroutine. The runtime never frees a g,
// so any result of [Goroutine] may be looked at, though what it is doing may change meanwhile.

func findCoroutine(g reflect.Type) (found CoroutineOffsets) {
	sized := func(name string, size uintptr) uintptr {
		if t, offset := member(g, name); t != nil && t.Size() == size {
			return offset
		}
		return 0
	}
	found = CoroutineOffsets{
		sized("startpc", 8), sized("atomicstatus", 4), sized("waitreason", 1), sized("goid", 8), sized("parentGoid", 8),
	}
	if min(found.Start, found.Status, found.Reason, found.ID, found.Parent) == 0 {
		return CoroutineOffsets{}
	}
	return found
}

// An activity is how a goroutine began, and what it is doing.
type activity struct {
	start  uintptr
	status uint32
	reason uint8
}

func activityOf(g uintptr) activity {
	// The collector adds this bit to the status while it scans the stack.
	const scanning = 0x1000
	at := &Layout.Coroutine
	return activity{peek(g + at.Start), uint32(peek(g+at.Status)) &^ scanning, uint8(peek(g + at.Reason))}
}

func isParent(parent, g uintptr) bool {
	return peek(g+Layout.Coroutine.Parent) == peek(parent+Layout.Coroutine.ID)
}

// pausedActivity is that of a paused coroutine, if it can be told from others. The numbers in it
// change with Go's releases, so it is copied from one.
var pausedActivity = sync.OnceValues(func() (paused activity, known bool) {
	if Layout.Coroutine == (CoroutineOffsets{}) {
		return paused, false
	}
	var running activity
	next, stop := iter.Pull(func(yield func(uintptr) bool) {
		running = activityOf(getg())
		yield(getg())
	})
	defer stop()
	g, _ := next()
	paused = activityOf(g)
	return paused, paused.status != running.status && isParent(getg(), g)
})

// Paused reports whether iter.Pull has paused a coroutine, and whether other called Pull. The
// goroutine that yields is the coroutine, or one that this waits for.
func Paused(coroutine, yielder, other uint64) (paused, byOther bool) {
	paused = IsCoroutine(coroutine) && isSwitchedOut(yielder)
	return paused, paused && isParent(uintptr(other), uintptr(coroutine))
}

func isSwitchedOut(goroutine uint64) bool {
	want, known := pausedActivity()
	if !known {
		return false
	}
	got := activityOf(uintptr(goroutine))
	return got.status == want.status && got.reason == want.reason
}

// IsCoroutine reports whether iter.Pull made a goroutine.
func IsCoroutine(goroutine uint64) bool {
	want, known := pausedActivity()
	return known && activityOf(uintptr(goroutine)).start == want.start
}

// Pulls reports whether a goroutine made the coroutine, and now waits for that or another one.
func Pulls(goroutine, coroutine uint64) bool {
	return isSwitchedOut(goroutine) && isParent(uintptr(goroutine), uintptr(coroutine))
}
