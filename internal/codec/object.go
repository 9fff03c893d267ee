package codec

import (
	"github.com/rustgo/rustgo/internal/numbers"
	"github.com/rustgo/rustgo/internal/object"
)

// A claim is an object in a message.
type claim struct {
	cell *uint64
	// usage is the argument's index, above a bit that is set unless Rust takes &.
	usage uint64
}

// PutObject writes an object. Unless shared, Rust needs it alone.
func PutObject[T any](e *Encoder, o *T, shared bool) {
	if o == nil {
		e.RefuseNil()
		return
	}
	cell := object.Cell(o)
	if cell == nil {
		e.refuse(numbers.ReasonClosed, 0)
		return
	}
	usage := uint64(e.argument) << 1
	if !shared {
		usage |= 1
	}
	e.claims = append(e.claims, claim{cell, usage})
	Put(e, *cell)
}
