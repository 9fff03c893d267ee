// Package codec carries values between Go and Rust: as messages, or as handles through
// which Rust calls back. See docs/wire.md.
package codec

import (
	"cmp"
	"runtime"
	"slices"
	"sync"
	"time"
	"unicode/utf8"
	"unsafe"

	"github.com/rustgo/rustgo/internal/numbers"
	"github.com/rustgo/rustgo/internal/status"
)

const (
	// A message to Rust starts with four words: a refusal's status and value,
	// the number of objects, and a flag that Rust sets when it accepts the call.
	headerSize     = 32
	acceptedOffset = 24

	// unalignedOK says that a number can be read and written at any address.
	unalignedOK = runtime.GOARCH == "amd64" || runtime.GOARCH == "arm64"

	// maxPooled is the largest buffer that is kept for another call.
	maxPooled = 16 << 20
)

// An Encoder checks and serialises the values that cannot be passed as they
// are. It notes the first one that Rust's types forbid, and the shim then
// refuses the call. See docs/wire.md.
type Encoder struct {
	data          []byte
	status, value uint64
	// detail is set with status. described is the value that stands for it in Rust, or 0.
	detail    *detail
	described uint64
	depth     int
	mark      mark

	// function, name and argument say what is being written.
	function, name string
	argument       int

	claims    []claim
	writables []writable
	updates   []func(*Decoder)
	scope     *scope
}

// A writable is Go memory that receives Rust's changes.
type writable struct {
	start, end uintptr
	argument   int
}

var encoders = sync.Pool{New: func() any { return &Encoder{data: make([]byte, headerSize, 512)} }}

// NewEncoder returns an encoder for a call of the named function. Release it
// after the call.
func NewEncoder(function string) *Encoder {
	e := encoders.Get().(*Encoder)
	e.function = function
	return e
}

// setWord is binary.NativeEndian.PutUint64, which is not worth its package to every importer.
func setWord(at []byte, word uint64) { *(*[8]byte)(at) = *(*[8]byte)(unsafe.Pointer(&word)) }

// Release ends the call's callbacks and recycles e.
func (e *Encoder) Release() {
	if e.scope != nil {
		e.scope.end([8]byte(e.data[acceptedOffset:]) != [8]byte{})
		e.scope = nil
	}
	if e.described != 0 {
		status.Forget(e.described)
	}
	if cap(e.data) > maxPooled {
		return
	}
	if len(e.claims)+len(e.updates) > 0 {
		clear(e.claims)
		clear(e.updates)
		e.claims, e.updates = e.claims[:0], e.updates[:0]
	}
	e.data, e.writables = e.data[:headerSize], e.writables[:0]
	setWord(e.data[acceptedOffset:], 0)
	if e.status != 0 {
		e.status, e.value, e.detail, e.described = 0, 0, nil, 0
	}
	e.depth, e.argument, e.mark = 0, 0, mark{}
	encoders.Put(e)
}

// Argument says which argument the following values belong to.
func (e *Encoder) Argument(index int, name string) {
	e.argument, e.name = index, name
	if e.status != 0 {
		e.detail.complete = true
	}
}

// ArgumentIndex returns the index that was last given to Argument.
func ArgumentIndex(e *Encoder) int { return e.argument }

// Message completes the message. It is valid until Release.
func (e *Encoder) Message() []byte {
	if len(e.writables) > 1 {
		e.refuseOverlap()
	}
	if e.status != 0 {
		e.describe()
	}
	for _, c := range e.claims {
		Put(e, [2]uint64{*c.cell, c.usage})
	}
	header := e.data[:headerSize]
	setWord(header, e.status)
	setWord(header[8:], e.value)
	setWord(header[16:], uint64(len(e.claims)))

	return e.data
}

// bytesOf returns the memory of n values, starting at first.
func bytesOf[T any](first *T, n int) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(first)), uintptr(n)*unsafe.Sizeof(*first))
}

// Put writes a value that has no pointers or padding, and needs no check.
func Put[T any](e *Encoder, v T) {
	start, size := len(e.data), int(unsafe.Sizeof(v))
	if !unalignedOK || size == 0 || size > cap(e.data)-start {
		e.data = append(e.data, bytesOf(&v, 1)...)
		return
	}
	e.data = e.data[:start+size]
	*(*T)(unsafe.Pointer(&e.data[start])) = v
}

// PutSlice writes a slice of such values.
func PutSlice[T any](e *Encoder, s []T) {
	Put(e, len(s))
	e.data = append(e.data, bytesOf(unsafe.SliceData(s), len(s))...)
}

// Size writes a usize.
func (e *Encoder) Size(n int) {
	if n < 0 {
		e.refuse(numbers.ReasonNegative, uint64(n))
	}
	Put(e, n)
}

// Rune writes a char.
func (e *Encoder) Rune(r rune) {
	if !utf8.ValidRune(r) {
		e.refuse(numbers.ReasonChar, uint64(r))
	}
	Put(e, r)
}

// Text writes a string that must be UTF-8.
func (e *Encoder) Text(s string) {
	if !utf8.ValidString(s) {
		valid := 0
		for {
			r, size := utf8.DecodeRuneInString(s[valid:])
			if r == utf8.RuneError && size <= 1 {
				break
			}
			valid += size
		}
		e.refuse(numbers.ReasonUtf8, uint64(valid))
	}
	e.Bytes(s)
}

// Bytes writes any string.
func (e *Encoder) Bytes(s string) {
	Put(e, len(s))
	e.data = append(e.data, s...)
}

// Duration writes a Duration.
func (e *Encoder) Duration(d time.Duration) {
	if d < 0 {
		e.refuse(numbers.ReasonNegative, uint64(d))
	}
	Put(e, d)
}

// Time writes a SystemTime.
func (e *Encoder) Time(t time.Time) {
	Put(e, t.Unix())
	Put(e, int32(t.Nanosecond()))
}

// Writable notes that Rust's changes go to n values starting at first, so that
// no others may go there. It moves them to the heap, where addresses stay put.
func Writable[T any](e *Encoder, first *T, n int) {
	Escape(first)
	if start, size := uintptr(unsafe.Pointer(first)), uintptr(n)*unsafe.Sizeof(*first); start != 0 && size != 0 {
		e.writables = append(e.writables, writable{start, start + size, e.argument})
	}
}

// Disjoint refuses the current argument, n values at p, if it shares memory
// with the argument at index other, m values at q.
func Disjoint[P, Q any](e *Encoder, p *P, n int, other uint64, q *Q, m int) {
	// The stack cannot move between these two conversions.
	a, b := uintptr(unsafe.Pointer(p)), uintptr(unsafe.Pointer(q))
	if a != 0 && b != 0 && max(a, b) < min(a+uintptr(n)*unsafe.Sizeof(*p), b+uintptr(m)*unsafe.Sizeof(*q)) {
		e.refuse(numbers.ReasonOverlap, other)
	}
}

func (e *Encoder) refuseOverlap() {
	slices.SortFunc(e.writables, func(a, b writable) int { return cmp.Compare(a.start, b.start) })
	for i, w := range e.writables[1:] {
		if before := e.writables[i]; w.start < before.end {
			e.argument = max(w.argument, before.argument)
			e.refuse(numbers.ReasonOverlap, uint64(min(w.argument, before.argument)))
		}
	}
}

// Later arranges for Update to copy back the &mut value that was just written.
func (e *Encoder) Later(update func(*Decoder)) { e.updates = append(e.updates, update) }

// Update runs the functions given to Later, last first, as Rust sends their values.
func (e *Encoder) Update(d *Decoder) {
	for _, update := range slices.Backward(e.updates) {
		update(d)
	}
}
