// Package services answers what an image's OS layer asks of the operating
// system: files, standard streams, the environment and threads.
package services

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

// Serve answers a request for a service from 16 up. It may block.
func Serve(guest Guest, request *Request) {
	const enosys = 38
	request.Args[0] = ^uint64(enosys - 1)
}

// Register announces an image that has started.
func Register(guest Guest) {}
