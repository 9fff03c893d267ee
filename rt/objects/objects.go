// Package objects makes the Go values that stand for Rust objects. It is apart from core to keep other
// programs small, and quick to start. Only generated code should import it.
package objects

import (
	"github.com/rustgo/rustgo/internal/gauges"
	"github.com/rustgo/rustgo/internal/object"
)

func init() { object.Start(gauges.Read) }

// New returns the object for a new Rust cell. T's only field is a
// core.Handle[T], and release is its package's entry that frees a cell.
func New[T any](cell uint64, release func(cell uint64)) *T { return object.New[T](cell, release) }
