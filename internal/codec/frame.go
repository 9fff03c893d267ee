package codec

import (
	"unsafe"

	"github.com/rustgo/rustgo/internal/foreign"
)

// roomSize is the size of the buffer that Rust offers for a reply.
const roomSize = 256

// A Frame is a callback's request and answer, on the Rust stack. See docs/wire.md.
type Frame struct {
	handle, op uint64
	words      [3]uint64
	// held is the address of the call's heldLocks, or 0.
	held uint64
}

// What a frame's words hold, unless they are the callback's own arguments and result.
const (
	wordMessage = 0 // the address of the arguments, and then of the reply
	wordRoom    = 1 // the address of room for the reply
	wordLength  = 1 // then the reply's length
	wordError   = 2 // the handle of the callback's error
	wordTenure  = 2 // before that, for an async method, the address of its call's tenure or 0
)

// Method returns the number of the method that Rust calls. A func has only 0.
func (f *Frame) Method() int { return int(f.op >> 8) }

// Word returns an argument of a callback that needs no message.
func (f *Frame) Word(index int) uint64 { return f.words[index] }

// ReturnWord sets such a callback's result, which Rust checks.
func (f *Frame) ReturnWord(word uint64) { f.words[0] = word }

// ReturnWordError is ReturnWord for a callback with an error result.
func (f *Frame) ReturnWordError(word uint64, err error) {
	f.words[0], f.words[wordError] = word, 0
	if err != nil {
		f.fail(err)
	}
}

// Arguments returns a decoder of the callback's arguments. Rust frees them.
func (f *Frame) Arguments() Decoder { return Open(f.words[wordMessage]) }

// Encoder returns an encoder for the callback's reply: its &mut arguments, and
// then its results.
func (f *Frame) Encoder() Encoder {
	return Encoder{data: foreign.Slice[byte](f.words[wordRoom], roomSize)[:headerSize]}
}

// Return replies for a callback without an error result.
func (f *Frame) Return(e *Encoder) {
	if e.status != 0 {
		panic(lookUp(f.handle).refusal(e.explain()))
	}
	f.reply(e)
}

// ReturnError replies for a callback with an error result. If err is not nil,
// the reply holds no results.
func (f *Frame) ReturnError(e *Encoder, err error) {
	if err == nil && e.status != 0 {
		err = lookUp(f.handle).refusal(e.explain())
	}
	if err != nil {
		f.fail(err)
	}
	f.reply(e)
}

// unwind answers with the token of a panic that has been caught already. The word for that comes before
// the frame, in the call-out's request.
func (f *Frame) unwind(token uint64) { *(*uint64)(unsafe.Add(unsafe.Pointer(f), -8)) = token }

func (f *Frame) fail(err error) {
	failure := &target{err: err}
	if s := lookUp(f.handle).scope; s != nil {
		s.lastError.Store(&failure.err)
	}
	f.words[wordError] = newHandle(failure)
}

func (f *Frame) reply(e *Encoder) {
	if e.status != 0 {
		// The error has the detail, and nothing would release this encoder.
		e.detail = &detail{}
		if e.scope != nil {
			e.scope.end(false)
		}
	}
	message := e.Message()
	f.op, f.words[wordMessage], f.words[wordLength] = 0, f.words[wordRoom], uint64(len(message))
	if len(message) > roomSize || len(e.claims) > 0 {
		// A handle, in place of op, keeps the bytes and objects until Rust has read them.
		f.op = newHandle(&target{reply: &Encoder{data: message, claims: e.claims}})
		f.words[wordMessage] = uint64(uintptr(unsafe.Pointer(&message[0])))
	}
}
