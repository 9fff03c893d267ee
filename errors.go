package rustgo

import (
	"errors"

	"github.com/rustgo/rustgo/internal/stack"
)

// ErrClosed is matched, with [errors.Is], by the [ArgumentError] for an object
// that has been closed or passed to Rust by value.
var ErrClosed = errors.New("the object is closed")

// ErrBorrowed is matched, with [errors.Is], by the [ArgumentError] for an object that another one
// borrows, if Rust's rules forbid the call meanwhile. Close the borrower first.
var ErrBorrowed = errors.New("the object is borrowed by another that is still open")

// ErrNoStack is matched, with [errors.Is], by the error with which a call panics when so many are
// in progress that no stack can be mapped for it. The package still works afterwards.
var ErrNoStack = stack.ErrExhausted

// An ArgumentError says that a call was refused, before it had any effect,
// because an argument held a value that its Rust type forbids. A function with
// an error result returns it, and any other panics with it.
type ArgumentError struct {
	// Function is the Go name of the function, such as "Parse" or "Regex.Match".
	Function string
	// Argument is the Go name of the argument or receiver.
	Argument string
	// Err says what is wrong with it.
	Err error
}

// Error names the function and the argument, and says what is wrong.
func (e *ArgumentError) Error() string {
	return e.Function + ": argument " + e.Argument + ": " + e.Err.Error()
}

// Unwrap returns e.Err.
func (e *ArgumentError) Unwrap() error { return e.Err }
