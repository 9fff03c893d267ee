// Package services answers what an image's OS layer asks of the operating
// system: files, standard streams, the environment and threads.
//
// An image is built for Linux, so flags, modes and error numbers here are
// Linux's, whichever system runs it.
package services

import "github.com/rustgo/rustgo/internal/services/heap"

// Request is a call-out, as it lies on the Rust stack.
type Request struct {
	Service, Unwind uint64
	// Args holds the arguments, and then the answer.
	Args [6]uint64
}

// Guest runs an image's rustgo_os_main.
type Guest interface {
	// Call makes a blocking call on a pooled stack.
	Call(op, a, b, c uint64) uint64
	// Thread is Call for the body of a Rust thread.
	Thread(op, a uint64)
}

// Register announces an image that has started. It does not call it.
func Register(guest Guest) { heap.Register(guest) }
