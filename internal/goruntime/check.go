//go:build (linux || darwin || windows || freebsd) && (amd64 || arm64)

package goruntime

import (
	"reflect"
	"runtime"
	"runtime/debug"
	"slices"
	"syscall"
)

// Supported reports whether rustgo has assembly for this platform.
const Supported = true

func init() { Layout = inspect() }

// StackBounds returns the extent of the goroutine's stack, which holds until
// the next stack check. Without Layout.Bounds it is the whole address space.
//
//go:nosplit
func StackBounds() (lo, hi uintptr) {
	if !Layout.Bounds {
		return 0, ^uintptr(0)
	}
	lo, hi, _, _ = stackWords()
	return lo, hi
}

// getg returns the address of the running goroutine's g.
func getg() uintptr

// stackWords returns the first three words of g and the stack pointer, all
// from one instant.
func stackWords() (lo, hi, guard, sp uintptr)

// peek reads a word out of sight of the race detector and checkptr.
func peek(address uintptr) uintptr

// copyM copies the start of what g.m points to, with no preemption in between.
//
//go:noescape
func copyM(words *[64]uintptr)

// inspect runs the checks, each of which builds on those before. A wrong guess
// may read a wild address, which ends it with what was proved until then.
func inspect() (found Offsets) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() { _ = recover() }()

	if Forced("bounds") || !boundsHold() {
		return found
	}
	found.Bounds = true

	guesses := guessP()
	if Forced("m") || len(guesses) == 0 {
		return found
	}
	var g, m, p reflect.Type
	for i := 0; i < len(guesses) && g == nil; i++ {
		g, m, p = describe(guesses[i])
	}
	if Forced("types") || g == nil {
		return found
	}
	stack, _ := member(g, "stack")
	if !at(g, "stack", reflect.Struct, 0) ||
		!at(stack, "lo", reflect.Uintptr, offsetStackLo) ||
		!at(stack, "hi", reflect.Uintptr, offsetStackHi) ||
		!at(g, "stackguard0", reflect.Uintptr, offsetStackGuard) {
		return Offsets{}
	}
	if !at(g, "m", reflect.Pointer, offsetM) {
		return found
	}

	if !Forced("systemstack") {
		found.SystemSP = findSystemSP(g, m)
	}
	if t, offset := member(m, "gsignal"); !Forced("gsignal") && t == reflect.PointerTo(g) {
		found.Signal = offset
	}
	if !Forced("coroutine") {
		found.Coroutine = findCoroutine(g)
	}

	pOffset, mark := findP(m, p), findMark(m)
	if Forced("p") || pOffset == 0 || Forced("mark") || mark == 0 {
		return found
	}
	counter, cgo := member(m, "ncgo")
	if Forced("cgo") || counter != reflect.TypeFor[int32]() {
		return found
	}
	if runtime.GOOS == "windows" {
		libcall := findLibcall(m)
		if Forced("libcall") || libcall == 0 {
			return found
		}
		found.Libcall = libcall
	}
	found.OK, found.P, found.Mark, found.Cgo = true, pOffset, mark, cgo
	if !Forced("preempt") && preemptsAsUsual() {
		findPreemption(&found, m, p)
	}
	return found
}

// preemptsAsUsual reports whether GODEBUG leaves alone what a call that gives way relies on.
// Without signals nothing asks it to, and a collector that stops the world can move the
// goroutine's stack inside exitsyscall. On Windows it is rustgo that looks for the request.
func preemptsAsUsual() bool {
	setting, _ := syscall.Getenv("GODEBUG")
	return debugValue(setting, "gcstoptheworld") == "0" &&
		(runtime.GOOS == "windows" || debugValue(setting, "asyncpreemptoff") == "0")
}

// findPreemption sets Locks and the offsets that go with it, or none of them.
func findPreemption(found *Offsets, m, p reflect.Type) {
	counter, locks := member(m, "locks")
	current := word(m, "curg")
	if counter != reflect.TypeFor[int32]() || int32(threadWord(locks)) != 1 || // threadWord's own pin
		current == 0 || threadWord(current) != getg() {
		return
	}
	if flag, secret := member(m, "signalSecret"); flag == reflect.TypeFor[bool]() {
		found.Secret = secret
	}
	if runtime.GOOS == "windows" {
		system, base := member(m, "mOS")
		handle := word(system, "thread")
		if handle == 0 || threadWord(base+handle) == 0 {
			return
		}
		found.Handle, found.Holder = base+handle, word(p, "m")
	}
	found.Locks, found.Current = locks, current
}

// boundsHold reports whether g starts with a stack that holds SP, and a guard
// that is near its low end or else asks for preemption.
func boundsHold() bool {
	// Like Go's own functions, stubs put a frame this small below the guard.
	const smallFrame = 128
	lo, hi, guard, sp := stackWords()
	size := hi - lo
	return lo < sp && sp < hi && size&(size-1) == 0 &&
		(lo+smallFrame < guard && guard < hi && guard-lo <= 16<<10 || guard >= ^uintptr(0xffff))
}

// guessP returns the words that may be m.p: the addresses just after each word
// of m that points back to g, as m.curg does. There is none if g.m has moved.
func guessP() (guesses []uintptr) {
	var m [64]uintptr
	copyM(&m)
	g := getg()
	for i := 1; i < len(m); i++ {
		if m[i] >= 1<<16 && m[i] != g && slices.Contains(m[max(i-4, 0):i], g) {
			guesses = append(guesses, m[i])
		}
	}
	return guesses
}

// findP returns the offset of m.p, if the live P agrees with ProcPin and points
// back to this m.
func findP(m, p reflect.Type) uintptr {
	offset, back := word(m, "p"), word(p, "m")
	if offset == 0 || back == 0 || !at(p, "id", reflect.Int32, 0) {
		return 0
	}
	id := ProcPin()
	defer ProcUnpin()
	thread := peek(getg() + offsetM)
	live := peek(thread + offset)
	if live == 0 || int(int32(peek(live))) != id || peek(live+back) != thread {
		return 0
	}
	return offset
}

// findMark returns the offset of m.vdsoSP, which is 0 while Go code runs.
func findMark(m reflect.Type) uintptr {
	offset := word(m, "vdsoSP")
	counter, next := member(m, "preemptGen")
	if offset == 0 || word(m, "vdsoPC") != offset+8 ||
		counter == nil || counter.Size() != 4 || next != offset+16 || threadWord(offset) != 0 {
		return 0
	}
	return offset
}

// findLibcall returns the offset of m.libcallpc. Its neighbour m.libcallsp is 0
// while Go code runs.
func findLibcall(m reflect.Type) uintptr {
	offset := word(m, "libcallpc")
	if offset == 0 || word(m, "libcallsp") != offset+8 || word(m, "libcallg") != offset+16 ||
		threadWord(offset+8) != 0 {
		return 0
	}
	return offset
}

// findSystemSP returns the offset of g.sched.sp, if g0's lies in g0's stack.
func findSystemSP(g, m reflect.Type) uintptr {
	sched, offset := member(g, "sched")
	if !at(m, "g0", reflect.Pointer, offsetG0) || !at(sched, "sp", reflect.Uintptr, 0) {
		return 0
	}
	ProcPin()
	defer ProcUnpin()
	g0 := threadWord(offsetG0)
	if sp := peek(g0 + offset); sp <= peek(g0+offsetStackLo) || sp > peek(g0+offsetStackHi) {
		return 0
	}
	return offset
}

// threadWord reads a word of the current m.
func threadWord(offset uintptr) uintptr {
	ProcPin()
	defer ProcUnpin()
	return peek(peek(getg()+offsetM) + offset)
}

// Goroutine returns a non-zero number that no other live goroutine has.
//
//go:nosplit
//go:norace
func Goroutine() uint64 { return uint64(getg()) }
