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

// lastNumber stands for all from itself up, and has no service.
const lastNumber = 255

var provided [lastNumber]bool

// A Handler answers a request.
type Handler func(Guest, *Request)

var handlers = func() (all [lastNumber + 1]Handler) {
	for number := range all {
		all[number] = func(_ Guest, r *Request) { r.Answer(0, errno.ENOSYS) }
	}
	return all
}()

// Provide enters a service under its constant from package numbers. Call it from an init function.
func Provide(number int, service Service) {
	if provided[number] {
		panic("rustgo: service " + strconv.Itoa(number) + " is provided twice")
	}
	provided[number] = true
	handlers[number] = func(guest Guest, r *Request) { r.Answer(service(Call{&r.Args, guest})) }
}

// Replace has handler answer a service in place of its provider, with no frame in between.
// Call it from an init function.
func Replace(number int, handler Handler) { handlers[number] = handler }

// HandlerOf returns what Serve would call.
func HandlerOf(r *Request) Handler { return handlers[min(r.Service, lastNumber)] }

// Serve answers a request. The first word of the answer is the result, or a negated error
// number: ENOSYS if nothing provides the service.
func Serve(guest Guest, r *Request) { HandlerOf(r)(guest, r) }

// Answer sets the first word of the answer.
func (r *Request) Answer(result int64, err error) {
	if err != nil {
		result = -int64(errno.Of(err))
	}
	r.Args[0] = uint64(result)
}
