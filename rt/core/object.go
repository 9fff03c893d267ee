package core

import (
	"github.com/rustgo/rustgo/internal/codec"
	"github.com/rustgo/rustgo/internal/object"
)

// A Handle is the only field of an object type T.
type Handle[T any] object.Handle[T]

// Closed cancels the cleanup of an object, which may be nil, if it is closed.
func Closed[T any](o *T) { object.Closed(o) }

// PutObject writes an object. Unless shared, Rust needs it alone.
func PutObject[T any](e *Encoder, object *T, shared bool) { codec.PutObject(e, object, shared) }
