package codec

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strings"
	"testing"
	"unsafe"
)

// The decoder trusts Rust, so this writes valid messages: a value for each step. The values must
// come back, and must not change when the message is freed.
func FuzzDecoder(f *testing.F) {
	f.Add([]byte{0, 1, 2, 3, 4, 8, 41, 255}, "héllo")
	f.Add(bytes.Repeat([]byte{128, 0, 132}, 600), "sixteen bytes...")
	f.Fuzz(func(t *testing.T, steps []byte, text string) {
		text = text[:min(len(text), 100)]
		order := binary.NativeEndian
		message := make([]byte, unsafe.Sizeof(messageHeader{}))
		length := func(n int) { message = append(message, bytesOf(&n, 1)...) }
		short := 0
		var reads []func(*Decoder) (same func() bool)
		for i, step := range steps {
			switch size := int(step / 4); step % 4 {
			case 0:
				want := strings.Repeat(text, size)
				if len(want) <= shortText {
					short += len(want)
				}
				length(len(want))
				message = append(message, want...)
				reads = append(reads, func(d *Decoder) func() bool {
					got := d.Text()
					return func() bool { return got == want }
				})
			case 1:
				want := slices.Repeat([]uint16{uint16(i)}, size)
				length(size)
				message, _ = binary.Append(message, order, want)
				reads = append(reads, func(d *Decoder) func() bool {
					got := GetSlice[uint16](d)
					return func() bool { return got != nil && slices.Equal(got, want) }
				})
			case 2:
				message = append(message, step)
				reads = append(reads, func(d *Decoder) func() bool {
					_, got := Get[struct{}](d), Get[byte](d)
					return func() bool { return got == step }
				})
			case 3:
				seconds := int64(-i) << size >> 2
				message = order.AppendUint32(order.AppendUint64(message, uint64(seconds)), uint32(step))
				reads = append(reads, func(d *Decoder) func() bool {
					got := d.Time()
					return func() bool { return got.Unix() == seconds && got.Nanosecond() == int(step) }
				})
			}
		}

		// A global, so that it is on the heap and stays in place.
		foreignMemory = make([]uint64, len(message)/8+1)
		copy(bytesOf(&foreignMemory[0], len(foreignMemory)), message)
		copy(foreignMemory, []uint64{uint64(len(message)), 4096, uint64(short)})
		d := Open(uint64(uintptr(unsafe.Pointer(&foreignMemory[0]))))
		var checks []func() bool
		for _, read := range reads {
			checks = append(checks, read(&d))
		}
		if d.dataAt != len(d.data) || d.textLeft != 0 {
			t.Errorf("%d bytes are left, and %d of text", len(d.data)-d.dataAt, d.textLeft)
		}
		d.Close(func(_, _ uint64) { clear(foreignMemory) })
		for i, same := range checks {
			if !same() {
				t.Fatalf("value %d is wrong", i)
			}
		}
	})
}

var foreignMemory []uint64
