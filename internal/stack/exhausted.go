package stack

import (
	"errors"
	"strconv"
	"sync"
)

// ErrExhausted is matched by the error for a stack that cannot be mapped.
var ErrExhausted = errors.New("rustgo: cannot map a stack")

var (
	// growing makes the check of the headroom and the mapping one step, and guards mapped.
	growing sync.Mutex
	// mapped counts the stacks of all pools, since they share the process's limits.
	mapped int
)

// mapWithHeadroom is mapStack, unless that would leave too little for the rest of the process.
func mapWithHeadroom(size, guard, mask uintptr) (top uintptr, err error) {
	growing.Lock()
	defer growing.Unlock()
	// The slack for alignment is mapped too, for a moment.
	if err = checkHeadroom(guard + size + mask + 1); err == nil {
		top, err = mapStack(size, guard, mask)
	}
	if err != nil {
		return 0, Exhausted(size, " beside "+strconv.Itoa(mapped)+" others", err)
	}
	mapped++
	return top, nil
}

// Exhausted returns the error for a stack of size bytes. circumstance follows the size in its text.
func Exhausted(size uintptr, circumstance string, cause error) error {
	return &exhaustedError{ErrExhausted.Error() + " of " + sizeText(size) + circumstance + ": " + cause.Error() +
		". Each call in progress needs one: make fewer calls at once, use smaller stacks, or raise the limit", cause}
}

type exhaustedError struct {
	text  string
	cause error
}

func (e *exhaustedError) Error() string   { return e.text }
func (e *exhaustedError) Unwrap() []error { return []error{ErrExhausted, e.cause} }
