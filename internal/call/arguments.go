package call

import "unsafe"

// MaxWords is the most words among an entry's arguments.
const MaxWords = 64

// Describe returns an entry that belongs to no image, for the cgo backend.
func Describe(spec EntrySpec) *Entry {
	e := new(Entry)
	e.describe(nil, spec)
	return e
}

// Spec returns what the entry was made from.
func (e *Entry) Spec() *EntrySpec { return &e.spec }

// Arguments are those of a call that the cgo backend makes.
type Arguments struct{ c call }

// Arguments refers to words, and copies pointers.
func (e *Entry) Arguments(words *[MaxWords]uint64, pointers []unsafe.Pointer) (a Arguments) {
	a.c.entry = e
	a.c.registers, a.c.rest = (*[registerWords]uint64)(words[:]), unsafe.Pointer(&words[registerWords])
	copy(a.c.pointers[:], pointers)
	return a
}

// Pointers returns the pointer of each buffer.
func (a *Arguments) Pointers() []unsafe.Pointer { return a.c.pointers[:] }

// Separate replaces a parameter's buffer with a copy.
func (a *Arguments) Separate(param int) { a.c.separate(param) }

// NoteAccesses tells the race detector what Rust is about to read and write.
func (a *Arguments) NoteAccesses() { a.c.raceAccesses() }
