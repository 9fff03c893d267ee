package rt

import (
	"errors"
	"fmt"

	"github.com/rustgo/rustgo"
)

// The reasons for a refusal. Rust knows those up to reasonMisaligned.
const (
	reasonNil = 1 + iota
	reasonUTF8
	reasonNegative
	reasonChar
	reasonVariant
	reasonOverlap
	reasonClosed
	reasonTwice
	reasonMisaligned
	reasonReentry
	reasonDepth
	reasonForeign
)

// refusalStatus returns the status that refuses an argument.
func refusalStatus(reason uint64, argument int) uint64 {
	return statusRefused | reason<<8 | uint64(argument)<<32
}

// refusal returns the error for a status of the kind "refused".
func refusal(arguments []string, function string, status, value uint64) error {
	name := func(index uint64) string {
		if index < uint64(len(arguments)) {
			return arguments[index]
		}
		return fmt.Sprint("#", index+1)
	}
	index := status >> 32
	other := "argument " + name(value)
	if value == index {
		other = "another part of it"
	}
	return &rustgo.ArgumentError{Function: function, Argument: name(index), Err: explain(status, value, other)}
}

// explain says what is wrong. If the reason involves a second argument, other names it.
func explain(status, value uint64, other string) error {
	switch reason := status >> 8 & 0xffffff; reason {
	case reasonNil:
		return errors.New("nil where Rust needs a value")
	case reasonUTF8:
		return fmt.Errorf("invalid UTF-8 at byte %d", value)
	case reasonNegative:
		return fmt.Errorf("%d is negative", int64(value))
	case reasonChar:
		return fmt.Errorf("%#x is not a valid char", int32(value))
	case reasonVariant:
		return fmt.Errorf("%d is not a value of the enum", int64(value))
	case reasonOverlap:
		return fmt.Errorf("overlaps %s, and Rust writes to both", other)
	case reasonClosed:
		return rustgo.ErrClosed
	case reasonTwice:
		return fmt.Errorf("the same object is in %s, and Rust needs it alone", other)
	case reasonMisaligned:
		return fmt.Errorf("not aligned to %d bytes", value)
	case reasonReentry:
		return errors.New("the object is in use by the call that this callback serves")
	case reasonDepth:
		return fmt.Errorf("cyclic, or nested more than %d deep", maxDepth)
	case reasonForeign:
		return errors.New("not one of the enum's variant structs, passed by value")
	default:
		return fmt.Errorf("refused for reason %d", reason)
	}
}
