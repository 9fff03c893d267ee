//go:build (linux || darwin || freebsd || windows) && (amd64 || arm64)

package services

import (
	"strings"
	"unsafe"
)

// args are a request's words.
//
// An address among them is that of Rust memory, or of Go memory that stays put
// until the answer: perhaps the stack of a goroutine that waits for it. Such a
// pointer must never reach Go's heap, as it would through os.File on Windows.
// So bytes are only copied, by the functions in this file, which the race
// detector ignores because it cannot see what orders them.
type args [6]uint64

func pointer(address uint64) unsafe.Pointer {
	word := uintptr(address)
	return *(*unsafe.Pointer)(unsafe.Pointer(&word))
}

//go:norace
//go:nocheckptr
//go:noinline
func copyIn(to []byte, address uint64) {
	if len(to) > 0 {
		copy(to, unsafe.Slice((*byte)(pointer(address)), len(to)))
	}
}

//go:norace
//go:nocheckptr
//go:noinline
func copyOut(address uint64, from []byte) {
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

// load and store move a value that holds no pointers.
func load[T any](address uint64) (value T) {
	copyIn(unsafe.Slice((*byte)(unsafe.Pointer(&value)), unsafe.Sizeof(value)), address)
	return value
}

func store[T any](address uint64, value T) {
	copyOut(address, unsafe.Slice((*byte)(unsafe.Pointer(&value)), unsafe.Sizeof(value)))
}

// int returns argument i, a C int.
func (a *args) int(i int) int { return int(int32(a[i])) }

// text returns a copy of argument i, a C string.
func (a *args) text(i int) string {
	bytes := make([]byte, stringLength(a[i]))
	copyIn(bytes, a[i])
	return string(bytes)
}

// answer puts as much of text as fits in the buffer that the arguments start with.
func (a *args) answer(text string, err error) (int64, error) {
	if err != nil {
		return 0, err
	}
	copyOut(a[0], []byte(text[:min(uint64(len(text)), a[1])]))
	return int64(len(text)), nil
}

// answerList is answer for strings that each end in NUL.
func (a *args) answerList(list []string) (int64, error) {
	if len(list) == 0 {
		return 0, nil
	}
	return a.answer(strings.Join(list, "\x00")+"\x00", nil)
}

func (a *args) answerWords(words args) (int64, error) {
	*a = words
	return int64(a[0]), nil
}
