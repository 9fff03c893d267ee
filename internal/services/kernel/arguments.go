package kernel

import (
	"strings"
	"unsafe"
)

// A Call is a request that is being served.
//
// An address among its words is that of Rust memory, or of Go memory that stays put until the
// answer: perhaps the stack of a goroutine that waits for it. Such a pointer must never reach
// Go's heap, as it would through os.File on Windows. So an address stays a number. It goes to
// the system as one, or its bytes are copied by the functions in this file, which the race
// detector ignores because it cannot see what orders them.
type Call struct {
	// Words holds the arguments. A service may put further results in all but the first.
	Words *[6]uint64
	Guest Guest
}

func pointer(address uint64) unsafe.Pointer {
	word := uintptr(address)
	return *(*unsafe.Pointer)(unsafe.Pointer(&word))
}

// CopyIn fills to from address.
//
//go:norace
//go:nocheckptr
//go:noinline
func CopyIn(to []byte, address uint64) {
	if len(to) > 0 {
		copy(to, unsafe.Slice((*byte)(pointer(address)), len(to)))
	}
}

// CopyOut writes from at address.
//
//go:norace
//go:nocheckptr
//go:noinline
func CopyOut(address uint64, from []byte) {
	if len(from) > 0 {
		copy(unsafe.Slice((*byte)(pointer(address)), len(from)), from)
	}
}

//go:norace
//go:nocheckptr
//go:noinline
func stringLength(address uint64) (length uint64) {
	for *(*byte)(pointer(address + length)) != 0 {
		length++
	}
	return length
}

// Load reads a value that holds no pointers.
func Load[T any](address uint64) (value T) {
	CopyIn(unsafe.Slice((*byte)(unsafe.Pointer(&value)), unsafe.Sizeof(value)), address)
	return value
}

// Store writes a value that holds no pointers.
func Store[T any](address uint64, value T) {
	CopyOut(address, unsafe.Slice((*byte)(unsafe.Pointer(&value)), unsafe.Sizeof(value)))
}

// Int returns argument i, a C int.
func (c Call) Int(i int) int { return int(int32(c.Words[i])) }

// Long returns argument i, a C long.
func (c Call) Long(i int) int64 { return int64(c.Words[i]) }

// Text returns a copy of argument i, a C string.
func (c Call) Text(i int) string {
	bytes := make([]byte, stringLength(c.Words[i]))
	CopyIn(bytes, c.Words[i])
	return string(bytes)
}

// Answer puts as much of text as fits in the buffer that the arguments start with.
func (c Call) Answer(text string, err error) (int64, error) {
	if err != nil {
		return 0, err
	}
	CopyOut(c.Words[0], []byte(text[:min(uint64(len(text)), c.Words[1])]))
	return int64(len(text)), nil
}

// AnswerList is Answer for strings that each end in NUL.
func (c Call) AnswerList(list []string) (int64, error) {
	if len(list) == 0 {
		return 0, nil
	}
	return c.Answer(strings.Join(list, "\x00")+"\x00", nil)
}

// AnswerWords answers with all six words.
func (c Call) AnswerWords(words [6]uint64) (int64, error) {
	*c.Words = words
	return int64(words[0]), nil
}
