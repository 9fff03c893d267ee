package core

import (
	"iter"

	"github.com/rustgo/rustgo/internal/codec"
)

type (
	// An Encoder checks and serialises the values that cannot be passed as they are.
	Encoder = codec.Encoder
	// A Decoder copies values out of a message from Rust.
	Decoder = codec.Decoder
	// A Frame is a callback's request and answer.
	Frame = codec.Frame
	// An ErrorType says how to read an error of an exported type.
	ErrorType = codec.ErrorType
	// Free is a package's entry that frees Rust memory.
	Free = codec.Free
)

// NewEncoder returns an encoder for a call of the named function. Release it after the call.
func NewEncoder(function string) *Encoder { return codec.NewEncoder(function) }

// Put writes a value that has no pointers or padding, and needs no check.
func Put[T any](e *Encoder, v T) { codec.Put(e, v) }

// PutSlice writes a slice of such values.
func PutSlice[T any](e *Encoder, s []T) { codec.PutSlice(e, s) }

// RefusedKey reports whether a value is refused. Ask after writing a map's key, and after its value.
func RefusedKey[K any](e *Encoder, key K) bool { return codec.RefusedKey(e, key) }

// Receiver returns the result of a method that returns a reference: its receiver if the word same
// says so, and otherwise the copy.
func Receiver[T any](same uint64, receiver, copied *T) *T {
	if same != 0 {
		return receiver
	}
	return copied
}

// Sequence writes an iterator. serve answers one call of its only method, given the way to the next
// item. If kept, Rust may use it until it drops it.
func Sequence[T any](e *Encoder, seq iter.Seq[T], kept bool, serve func(f *Frame, next func() (T, bool))) {
	codec.Sequence(e, seq, kept, serve)
}

// Predicate writes a func from an integer to a bool. If kept, Rust may call it until it drops it.
func Predicate[T codec.Integer](e *Encoder, f func(T) bool, kept bool) { codec.Predicate(e, f, kept) }

// Visit refuses a cycle through n values at first.
func Visit[T any](e *Encoder, first *T, n int) { codec.Visit(e, first, n) }

// VisitMap is Visit for a map.
func VisitMap[K comparable, V any](e *Encoder, m map[K]V) { codec.VisitMap(e, m) }

// Writable notes that Rust's changes go to n values starting at first, so that
// no others may go there. It moves them to the heap, where addresses stay put.
func Writable[T any](e *Encoder, first *T, n int) { codec.Writable(e, first, n) }

// Disjoint refuses the current argument, n values at p, if it shares memory
// with the argument at index other, m values at q.
func Disjoint[P, Q any](e *Encoder, p *P, n int, other uint64, q *Q, m int) {
	codec.Disjoint(e, p, n, other, q, m)
}

// Open starts to read the message at an address, which is 0 for an empty one.
func Open(message uint64) Decoder { return codec.Open(message) }

// Get reads a value that has no pointers or padding.
func Get[T any](d *Decoder) T { return codec.Get[T](d) }

// GetSlice reads a slice of such values.
func GetSlice[T any](d *Decoder) []T { return codec.GetSlice[T](d) }

// TakeString copies a Rust String and frees it.
func TakeString(free Free, address, length, layout uint64) string {
	return codec.TakeString(free, address, length, layout)
}

// TakeSlice copies a Rust Vec of values without pointers, and frees it.
func TakeSlice[T any](free Free, address, length, layout uint64) []T {
	return codec.TakeSlice[T](free, address, length, layout)
}

// Error returns the error for a non-zero failure word. The type is nil if Rust
// sends only text. The names are for a refusal.
func Error(free Free, failure uint64, exported *ErrorType, function string, arguments ...string) error {
	return codec.Error(free, failure, exported, function, arguments...)
}

// CloseError is like Error for a Close method, which may be called again.
func CloseError(free Free, failure uint64, exported *ErrorType, function, receiver string) error {
	return codec.CloseError(free, failure, exported, function, receiver)
}
