// Package kernel has the table of services and the table of descriptors. It knows no kind of
// file: other packages provide services, and add descriptors, when they are linked in.
package kernel

import (
	"strconv"

	"github.com/rustgo/rustgo/internal/services/errno"
)

// Request is a call-out, as it lies on the Rust stack.
type Request struct {
	Service, Unwind uint64
	// Args holds the arguments, and then the answer.
	Args [6]uint64
}

// Guest runs an image's rustgo_os_main.
type Guest interface {
	// Spawn starts a Rust thread, unless there is no stack for it.
	Spawn(thread uint64) bool
}

// A Service answers one kind of request, and may block. Its result is never negative.
type Service func(Call) (int64, error)

var services [256]Service

// Provide enters a service under its constant from package numbers. Call it from an init function.
func Provide(number int, service Service) {
	if services[number] != nil {
		panic("rustgo: service " + strconv.Itoa(number) + " is provided twice")
	}
	services[number] = service
}

// Serve answers a request. The first word of the answer is the result, or a negated error
// number: ENOSYS if nothing provides the service.
func Serve(guest Guest, request *Request) {
	result, err := int64(0), error(errno.ENOSYS)
	if number := request.Service; number < uint64(len(services)) && services[number] != nil {
		result, err = services[number](Call{&request.Args, guest})
	}
	if err != nil {
		result = -int64(errno.Of(err))
	}
	request.Args[0] = uint64(result)
}
