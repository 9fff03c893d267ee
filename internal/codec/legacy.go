package codec

import (
	"io"

	"github.com/rustgo/rustgo/internal/numbers"
)

// Only packages from older generators use what is in this file. Their Rust names no method.

// Reader is Stream for a reader.
func (e *Encoder) Reader(r io.Reader, kept bool) {
	s := &stream{value: r}
	e.stream(s, kept, func(f *Frame) { s.serve(f, numbers.StreamRead) })
}

// Writer is Stream for a writer, to which an empty write means a flush.
func (e *Encoder) Writer(w io.Writer, kept bool) {
	s := &stream{value: w}
	e.stream(s, kept, func(f *Frame) {
		if f.Word(1) == 0 {
			s.serve(f, numbers.StreamFlush)
		} else {
			s.serve(f, numbers.StreamWrite)
		}
	})
}
