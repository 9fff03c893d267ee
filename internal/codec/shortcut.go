package codec

import "unsafe"

// A Shortcut says that, on this goroutine, Serve would do nothing but pass its frame to Call for a
// request that calls a method of Handle and holds no objects. The zero value matches no request.
type Shortcut struct {
	Handle uint64
	Call   func(*Frame)
	// Predicate, if set, is a func from an Integer to a bool. Call only passes it the frame's first
	// word, and puts the result there.
	Predicate unsafe.Pointer
}

// The offsets by which assembly takes a shortcut.
const (
	FrameHandle = unsafe.Offsetof(Frame{}.handle)
	FrameOp     = unsafe.Offsetof(Frame{}.op)
	FrameWord   = unsafe.Offsetof(Frame{}.words)
	FrameHeld   = unsafe.Offsetof(Frame{}.held)
)

// An Integer is a type that Go passes in the low bits of one general register.
type Integer interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint8 | ~uint16 | ~uint32 | ~uint64
}

// Predicate is Callback for a func that needs no adapter, such as the body of a loop over integers.
func Predicate[T Integer](e *Encoder, test func(T) bool, kept bool) {
	if test == nil {
		e.RefuseNil()
		return
	}
	serve := func(f *Frame) {
		var word uint64
		if test(T(f.Word(0))) {
			word = 1
		}
		f.ReturnWord(word)
	}
	e.goValue(kept, &target{serve: serve, predicate: *(*unsafe.Pointer)(unsafe.Pointer(&test))})
}
