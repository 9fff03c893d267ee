package goruntime

import "unsafe"

// What follows reads the runtime's structures from outside Go: in a signal handler, or on
// a thread of rustgo's own. It needs Layout.Locks. Like the runtime's own monitor, it may
// look at a thread that runs meanwhile.

// G is the address of a goroutine, which is never freed.
type G uintptr

// M is the address of a thread.
type M uintptr

// Thread returns the thread that runs g, or 0.
//
//go:nosplit
//go:norace
func (g G) Thread() M { return M(*wordAt(uintptr(g) + offsetM)) }

// Asked reports whether the runtime wants g's processor. It asks through a stack guard
// that is above any stack.
//
//go:nosplit
//go:norace
func (g G) Asked() bool { return *wordAt(uintptr(g) + offsetStackGuard) >= ^uintptr(0xffff) }

// StackBottom returns the lowest word of g's stack.
//
//go:nosplit
//go:norace
func (g G) StackBottom() *uintptr { return wordAt(*wordAt(uintptr(g) + offsetStackLo)) }

// Word returns the word at one of Layout's offsets.
//
//go:nosplit
//go:norace
func (m M) Word(offset uintptr) *uintptr { return wordAt(uintptr(m) + offset) }

// Counter returns the int32 at one of Layout's offsets.
//
//go:nosplit
//go:norace
func (m M) Counter(offset uintptr) *int32 { return (*int32)(unsafe.Pointer(m.Word(offset))) }

//go:nosplit
//go:norace
func wordAt(address uintptr) *uintptr { return *(**uintptr)(unsafe.Pointer(&address)) }
