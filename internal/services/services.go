// Package services answers what an image's OS layer asks of the operating
// system. Package kernel has the table of services, and the other packages
// under this one fill it.
//
// An image is built for Linux, so flags, modes and error numbers here are
// Linux's, whichever system runs it.
package services

import (
	"github.com/rustgo/rustgo/internal/services/heap"
	"github.com/rustgo/rustgo/internal/services/kernel"
)

// Request is a call-out, as it lies on the Rust stack.
type Request = kernel.Request

// Guest runs an image's rustgo_os_main.
type Guest = kernel.Guest

// Register announces an image that has started. It does not call it.
func Register(image heap.Image) { heap.Register(image) }

// Serve answers a request for one of the system's services. It may block.
func Serve(guest Guest, request *Request) { kernel.Serve(guest, request) }
