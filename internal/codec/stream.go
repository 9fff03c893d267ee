package codec

import (
	"errors"
	"io"
	"slices"

	"github.com/rustgo/rustgo/internal/foreign"
	"github.com/rustgo/rustgo/internal/numbers"
)

const (
	// maxTransfer bounds the copy that a reader or writer is given.
	maxTransfer = 1 << 20
	// maxEmptyReads is how often a reader may return nothing before that is an error.
	maxEmptyReads = 100
)

var errBadCount = errors.New("a reader or writer returned an impossible count")

// A stream is a Go value with some methods of io.ReadWriteSeeker. It never sees
// Rust's memory, so that it cannot hold on to it.
type stream struct {
	value  any
	buffer []byte
	// pending waits for the next read, as Rust cannot have both bytes and an error.
	pending error
}

// Stream writes a value of one of package io's interfaces. If kept, Rust may use
// it until it drops it.
func (e *Encoder) Stream(value any, kept bool) {
	s := &stream{value: value}
	e.stream(s, kept, func(f *Frame) { s.serve(f, f.Method()) })
}

func (e *Encoder) stream(s *stream, kept bool, serve func(*Frame)) {
	if s.value == nil {
		e.RefuseNil()
		return
	}
	e.Callback(kept, serve)
}

func (s *stream) serve(f *Frame, method int) {
	transfer := func() []byte { return foreign.Slice[byte](f.Word(0), min(f.Word(1), maxTransfer)) }
	switch method {
	case numbers.StreamRead:
		n, err := s.read(len(transfer()))
		if err == io.EOF {
			err = nil
		}
		copy(transfer(), s.buffer[:n])
		f.ReturnWordError(uint64(n), err)
	case numbers.StreamWrite:
		n, err := s.write(slices.Clone(transfer()))
		f.ReturnWordError(uint64(n), err)
	case numbers.StreamFlush:
		f.ReturnWordError(0, s.flush())
	case numbers.StreamSeek:
		position, err := s.seek(int64(f.Word(0)), int(f.Word(1)))
		f.ReturnWordError(uint64(position), err)
	}
}

func (s *stream) read(size int) (n int, err error) {
	if err, s.pending = s.pending, nil; err != nil {
		return 0, err
	}
	if size > len(s.buffer) {
		s.buffer = make([]byte, size)
	}
	for range maxEmptyReads {
		switch n, err = s.value.(io.Reader).Read(s.buffer[:size:size]); {
		case n < 0 || n > size:
			return 0, errBadCount
		case n > 0:
			s.pending = err
			return n, nil
		case err != nil:
			return 0, err
		}
	}
	return 0, io.ErrNoProgress
}

func (s *stream) write(p []byte) (int, error) {
	s.forgetEnd()
	n, err := s.value.(io.Writer).Write(p)
	switch {
	case err != nil:
	case n < 0 || n > len(p):
		err = errBadCount
	case n < len(p):
		err = io.ErrShortWrite
	}
	return n, err
}

func (s *stream) flush() error {
	switch w := s.value.(type) {
	case interface{ Flush() error }:
		return w.Flush()
	case interface{ Flush() }:
		w.Flush()
	}
	return nil
}

func (s *stream) seek(offset int64, whence int) (int64, error) {
	s.forgetEnd()
	position, err := s.value.(io.Seeker).Seek(offset, whence)
	if err == nil && position < 0 {
		err = errBadCount
	}
	return position, err
}

// forgetEnd drops the news that the input has ended, which a write or a seek may outdate.
func (s *stream) forgetEnd() {
	if s.pending == io.EOF {
		s.pending = nil
	}
}
