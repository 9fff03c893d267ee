package status

import (
	"sync"
	"sync/atomic"
)

// described holds the errors of refusals that Go found itself, while their status passes through Rust.
var described struct {
	errors sync.Map
	last   atomic.Uint64
}

// Describe returns the value that stands for err in a refusal, until Forget is called with it.
func Describe(err error) uint64 {
	value := described.last.Add(1)
	described.errors.Store(value, err)
	return value
}

// Forget undoes Describe.
func Forget(value uint64) { described.errors.Delete(value) }

func description(value uint64) error {
	err, _ := described.errors.Load(value)
	return err.(error)
}
