package codec

import (
	"time"
	"unsafe"

	"github.com/rustgo/rustgo/internal/foreign"
)

const (
	// Strings up to shortText bytes share allocations of up to textChunk, so that
	// many cost little, and keeping one does not keep a large result alive.
	shortText = 512
	textChunk = 256 << 10

	// maxSeconds is far beyond any calendar, and short of where time.Time wraps around.
	maxSeconds = 1 << 62
)

// Free is a package's entry that frees Rust memory. The layout is the size,
// above two bits for the logarithm of the alignment.
type Free = func(address, layout uint64)

// A messageHeader starts a message from Rust.
type messageHeader struct{ length, capacity, shortText uint64 }

// A Decoder copies values out of a message from Rust. See docs/wire.md.
type Decoder struct {
	message uint64
	data    []byte
	// text is room for short strings, of which textLeft more bytes will come.
	text     []byte
	textLeft int
	// How much of data and of text is used. Moving a pointer instead would cost a
	// write barrier for each value while the collector runs.
	dataAt, textAt int
}

// Open starts to read the message at an address, which is 0 for an empty one.
func Open(message uint64) Decoder {
	if message == 0 {
		return Decoder{}
	}
	header := (*messageHeader)(foreign.Pointer(uintptr(message)))
	data := foreign.Slice[byte](message, header.length)[unsafe.Sizeof(*header):]
	return Decoder{message: message, data: data, textLeft: int(header.shortText)}
}

// Close frees the message.
func (d *Decoder) Close(free Free) {
	message := d.message
	if message == 0 {
		return
	}
	// Go may reuse the addresses, so no pointer to them must be left.
	d.message, d.data = 0, nil
	if capacity := (*messageHeader)(foreign.Pointer(uintptr(message))).capacity; capacity == inTray {
		handBack(message)
	} else {
		free(message, capacity<<2|3)
	}
}

func (d *Decoder) next(size int) []byte {
	b := d.data[d.dataAt:][:size]
	d.dataAt += size
	return b
}

// Get reads a value that has no pointers or padding.
func Get[T any](d *Decoder) (v T) {
	b := d.next(int(unsafe.Sizeof(v)))
	if unalignedOK && len(b) > 0 {
		return *(*T)(unsafe.Pointer(&b[0]))
	}
	copy(bytesOf(&v, 1), b)
	return v
}

// GetSlice reads a slice of such values.
func GetSlice[T any](d *Decoder) []T {
	s := make([]T, Get[int](d))
	b := bytesOf(unsafe.SliceData(s), len(s))
	copy(b, d.next(len(b)))
	return s
}

// Text reads a string.
func (d *Decoder) Text() string {
	b := d.next(Get[int](d))
	if len(b) == 0 || len(b) > shortText {
		return string(b)
	}
	if len(b) > len(d.text)-d.textAt {
		if len(b) == d.textLeft {
			d.textLeft = 0
			return clone(b)
		}
		d.text, d.textAt = make([]byte, min(d.textLeft, textChunk)), 0
	}
	room := d.text[d.textAt:]
	s := unsafe.String(&room[0], copy(room, b))
	d.textAt, d.textLeft = d.textAt+len(b), d.textLeft-len(b)
	return s
}

// Time reads a SystemTime.
func (d *Decoder) Time() time.Time {
	seconds := max(-maxSeconds, min(Get[int64](d), maxSeconds))
	return time.Unix(seconds, int64(Get[int32](d)))
}

// TakeString copies a Rust String and frees it.
func TakeString(free Free, address, length, layout uint64) string {
	s := clone(foreign.Slice[byte](address, length))
	dispose(free, address, layout)
	return s
}

// clone is string(b) with one call less.
func clone(b []byte) string {
	if len(b) <= 1 {
		return string(b) // needs no allocation
	}
	// In this form the compiler does not clear the new slice first.
	room := make([]byte, len(b))
	copy(room, b)
	return unsafe.String(unsafe.SliceData(room), len(b))
}

// TakeSlice copies a Rust Vec of values without pointers, and frees it.
func TakeSlice[T any](free Free, address, length, layout uint64) []T {
	// In this form the compiler does not clear the new slice first.
	from := foreign.Slice[T](address, length)
	s := make([]T, len(from))
	copy(s, from)
	dispose(free, address, layout)
	return s
}
