package types

import (
	"strings"
	"testing"
)

// The compiler makes []byte(s) without a copy if the slice neither escapes nor is seen to change.
func TestRustNeverWritesToAString(t *testing.T) {
	a, b := strings.Repeat("a", 32), strings.Repeat("b", 32)
	Swap([]byte(a), []byte(b))
	equal(t, a[:1]+b[:1], "ab")
	Invert((*[32]byte)([]byte(a)), &[32]byte{})
	equal(t, a[:1], "a")

	// A literal is in read-only memory.
	literal := []byte("literal")
	Swap(literal, []byte("swapped"))
	equal(t, string(literal), "swapped")
}
