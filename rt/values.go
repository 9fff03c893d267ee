package rt

import (
	"context"
	"unsafe"

	"github.com/rustgo/rustgo/internal/codec"
	"github.com/rustgo/rustgo/internal/object"
	"github.com/rustgo/rustgo/rt/core"
)

// These are as in package core.
type (
	Encoder   = core.Encoder
	Decoder   = core.Decoder
	Frame     = core.Frame
	ErrorType = core.ErrorType
	Free      = core.Free
)

// Handle is as [core.Handle].
type Handle[T any] object.Handle[T]

// NewEncoder is [core.NewEncoder].
func NewEncoder(function string) *Encoder { return codec.NewEncoder(function) }

// Put is [core.Put].
func Put[T any](e *Encoder, v T) { codec.Put(e, v) }

// PutSlice is [core.PutSlice].
func PutSlice[T any](e *Encoder, s []T) { codec.PutSlice(e, s) }

// Visit is [core.Visit].
func Visit[T any](e *Encoder, first *T, n int) { codec.Visit(e, first, n) }

// VisitMap is [core.VisitMap].
func VisitMap[K comparable, V any](e *Encoder, m map[K]V) { codec.VisitMap(e, m) }

// Writable is [core.Writable].
func Writable[T any](e *Encoder, first *T, n int) { codec.Writable(e, first, n) }

// Disjoint is [core.Disjoint].
func Disjoint[P, Q any](e *Encoder, p *P, n int, other uint64, q *Q, m int) {
	codec.Disjoint(e, p, n, other, q, m)
}

// Open is [core.Open].
func Open(message uint64) Decoder { return codec.Open(message) }

// Get is [core.Get].
func Get[T any](d *Decoder) T { return codec.Get[T](d) }

// GetSlice is [core.GetSlice].
func GetSlice[T any](d *Decoder) []T { return codec.GetSlice[T](d) }

// TakeString is [core.TakeString].
func TakeString(free Free, address, length, layout uint64) string {
	return codec.TakeString(free, address, length, layout)
}

// TakeSlice is [core.TakeSlice].
func TakeSlice[T any](free Free, address, length, layout uint64) []T {
	return codec.TakeSlice[T](free, address, length, layout)
}

// Error is [core.Error].
func Error(free Free, failure uint64, exported *ErrorType, function string, arguments ...string) error {
	return codec.Error(free, failure, exported, function, arguments...)
}

// CloseError is [core.CloseError].
func CloseError(free Free, failure uint64, exported *ErrorType, function, receiver string) error {
	return codec.CloseError(free, failure, exported, function, receiver)
}

// NewObject is objects.New.
func NewObject[T any](cell uint64, release func(cell uint64)) *T { return object.New[T](cell, release) }

// PutObject is [core.PutObject].
func PutObject[T any](e *Encoder, object *T, shared bool) { codec.PutObject(e, object, shared) }

// Escape is [core.Escape].
func Escape[T any](p *T) { codec.Escape(p) }

// Bool is [core.Bool].
//
//go:nosplit
//go:norace
func Bool(b bool) uint64 { return uint64(*(*uint8)(unsafe.Pointer(&b))) }

// Float32 is [core.Float32].
//
//go:nosplit
//go:norace
func Float32(f float32) uint64 { return uint64(*(*uint32)(unsafe.Pointer(&f))) }

// Float64 is [core.Float64].
//
//go:nosplit
//go:norace
func Float64(f float64) uint64 { return *(*uint64)(unsafe.Pointer(&f)) }

// Written is [core.Written].
//
//go:nosplit
func Written(p unsafe.Pointer) {
	for range 0 {
		*(*byte)(p) = 0
	}
}

// offerBodies is as in package core.
//
//lint:ignore U1000 it is there to be compiled
func offerBodies(e *Encoder, d *Decoder, f *Frame) {
	e.Argument(0, "")
	e.Bytes("")
	e.Callback(false, nil)
	e.Context(context.Background())
	e.Enter()
	e.Later(nil)
	e.Leave()
	e.RefuseForeign()
	e.RefuseNil()
	e.RefuseVariant(0)
	f.Arguments()
	f.Encoder()
	f.ReturnWord(f.Word(0))
	f.ReturnWordError(0, nil)
	d.Close(nil)
	Get[int](d)
}
