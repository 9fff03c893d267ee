package status

import (
	"errors"
	"fmt"
	"strings"

	"github.com/rustgo/rustgo"
	"github.com/rustgo/rustgo/internal/numbers"
)

// MaxDepth limits how deep a value of a recursive type may nest.
const MaxDepth = 10_000

// Refuse returns the status that refuses an argument.
func Refuse(reason uint64, argument int) uint64 {
	return Refused | reason<<8 | uint64(argument)<<32
}

// Refusal returns the error for a status of the kind "refused". If an argument travels as its
// fields, their names follow its own, with spaces between.
func Refusal(arguments []string, function string, status, value uint64) error {
	name := func(index uint64) string {
		if index < uint64(len(arguments)) {
			own, _, _ := strings.Cut(arguments[index], " ")
			return own
		}
		return fmt.Sprint("#", index+1)
	}
	index, field := status>>32&0xffff, status>>48
	other := "argument " + name(value)
	if value == index {
		other = "another part of it"
	}
	problem := Explain(status, value, other)
	if field != 0 {
		problem = fmt.Errorf("%s: %w", strings.Fields(arguments[index])[field], problem)
	}
	return &rustgo.ArgumentError{Function: function, Argument: name(index), Err: problem}
}

// Explain says what is wrong. If the reason involves a second argument, other names it.
func Explain(status, value uint64, other string) error {
	switch reason := status >> 8 & 0xffffff; reason {
	case numbers.ReasonNil:
		return errors.New("nil where Rust needs a value")
	case numbers.ReasonUtf8:
		return fmt.Errorf("invalid UTF-8 at byte %d", value)
	case numbers.ReasonNegative:
		return fmt.Errorf("%d is negative", int64(value))
	case numbers.ReasonChar:
		return fmt.Errorf("%#x is not a valid char", int32(value))
	case numbers.ReasonVariant:
		return fmt.Errorf("%d is not a value of the enum", int64(value))
	case numbers.ReasonOverlap:
		return fmt.Errorf("overlaps %s, and Rust writes to both", other)
	case numbers.ReasonClosed:
		return rustgo.ErrClosed
	case numbers.ReasonTwice:
		return fmt.Errorf("the same object is in %s, and Rust needs it alone", other)
	case numbers.ReasonMisaligned:
		return fmt.Errorf("not aligned to %d bytes", value)
	case numbers.ReasonReentry:
		return errors.New("the object is in use by the call that this callback serves")
	case numbers.ReasonPaused:
		return errors.New("the object is in use by a sequence that iter.Pull has paused: call its stop function first")
	case numbers.ReasonDepth:
		return fmt.Errorf("cyclic, or nested more than %d deep", MaxDepth)
	case numbers.ReasonForeign:
		return errors.New("not one of the enum's variant structs, passed by value")
	case numbers.ReasonBorrowed:
		return rustgo.ErrBorrowed
	case numbers.ReasonThread:
		return errors.New("the object is bound to another Rust thread than the call's others: make them all from one object")
	case numbers.ReasonZero:
		return errors.New("zero where Rust needs another number")
	case numbers.ReasonComplaint:
		defer Forget(value)
		fallthrough
	case numbers.ReasonDescribed:
		return description(value)
	default:
		return fmt.Errorf("refused for reason %d", reason)
	}
}
