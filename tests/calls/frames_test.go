//go:build !race

package calls

import (
	"runtime"
	"testing"
	"unsafe"
)

const (
	painted = 64 << 10
	paint   = 0xa5a5a5a5a5a5a5a5
	// slack is what a bound may exceed the truth by: the red zone, alignment, and the stub's share.
	slack = 400
)

//go:noinline
//go:nosplit
func argumentAddress(onStack [2]uintptr) uintptr { return uintptr(unsafe.Pointer(&onStack)) }

//go:noinline
func grow(n int) byte {
	var frame [4096]byte
	if n > 0 {
		frame[n%len(frame)] = grow(n - len(frame))
	}
	return frame[0]
}

// highWater paints the goroutine's stack, calls entry, and returns how much of
// the paint is gone. It is nosplit so that no preemption writes there.
//
//go:noinline
//go:nosplit
func highWater(entry func(uint64) uint64, seed uint64) uintptr {
	// An array is passed at the bottom of this frame; on arm64, after the link register.
	sp := argumentAddress([2]uintptr{})
	skip := uintptr(8)
	if runtime.GOARCH == "arm64" {
		sp, skip = sp-8, 16
	}
	bottom := sp - painted
	words := *(**[painted / 8]uint64)(unsafe.Pointer(&bottom))
	for i := range (painted - skip) / 8 {
		words[i] = paint
	}
	entry(seed)
	i := uintptr(0)
	for words[i] == paint {
		i++
	}
	return painted - 8*i
}

// measure returns the most stack that entry uses on any of its paths, and the
// room that its stub checks for, which is the fifth word of an rt.Entry.
func measure(entry func(uint64) uint64) (used, room uintptr) {
	for seed := range uint64(8) {
		// A call that is sent to the slow path leaves other marks, so take a value seen often.
		seen := map[uintptr]int{}
		for {
			grow(4 * painted)
			mark := highWater(entry, seed)
			if seen[mark]++; seen[mark] == 5 {
				used = max(used, mark)
				break
			}
		}
	}
	return used, (*(**[5]uintptr)(unsafe.Pointer(&entry)))[4]
}

func TestProvedBoundsHoldAndAreTight(t *testing.T) {
	for name, entry := range map[string]func(uint64) uint64{
		"red zone":                    frameRedZoneEntry,
		"small":                       frameSmallEntry,
		"page":                        framePageEntry,
		"probed":                      frameProbedEntry,
		"tail call":                   frameTailCallEntry,
		"aligned":                     frameAlignedEntry,
		"nested":                      frameNestedEntry,
		"siblings":                    frameSiblingsEntry,
		"stack arguments":             frameStackArgumentsEntry,
		"jump table":                  frameJumpTableEntry,
		"two jump tables":             frameTwoTablesEntry,
		"loop":                        frameLoopEntry,
		"maths":                       frameMathsEntry,
		"division":                    frameDivisionEntry,
		"table that data points into": frameTableCutByDataEntry,
	} {
		used, room := measure(entry)
		t.Logf("%s: used %d of %d", name, used, room)
		if stubsAreUsed() && (used > room || room-used > slack) {
			t.Errorf("%s: used %d bytes, and the bound is %d", name, used, room)
		}
	}
}

// Such a call may be direct or switched.
func TestAJumpTableThatCodePointsIntoIsNotCutShort(t *testing.T) {
	for name, entry := range map[string]func(uint64) uint64{
		"at its end":     frameTableCutByCodeEntry,
		"at a cold case": frameTableWithColdCaseEntry,
		"at its start":   frameTableFromMiddleEntry,
	} {
		if used, room := measure(entry); stubsAreUsed() && used > room {
			t.Errorf("%s: used %d bytes, and the bound is %d", name, used, room)
		}
	}
}

func TestUnprovedCallsLeaveTheGoroutinesStack(t *testing.T) {
	for name, entry := range map[string]func(uint64) uint64{
		"huge":      frameHugeEntry,
		"recursive": frameRecursiveEntry,
		"indirect":  frameIndirectEntry,
		"heap":      frameHeapEntry,
		"panicking": framePanickingEntry,
		"variable":  frameVariableEntry,
		"outlined":  frameOutlinedEntry,
	} {
		// All that is written is the return address, or the saved frame pointer.
		if used, _ := measure(entry); stubsAreUsed() && used > 16 {
			t.Errorf("%s: used %d bytes of the goroutine's stack", name, used)
		}
	}
}

// Such a stub checks for its own frame, which has a return address, results, and 16 bytes of locals.
func TestAnAttemptKeepsItsLocalsJustBelowTheCaller(t *testing.T) {
	if used, _ := measure(frameAttemptedEntry); stubsAreUsed() && (used <= 16 || used > 144) {
		t.Errorf("used %d bytes of the goroutine's stack", used)
	}
}
