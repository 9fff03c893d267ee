package codec

import (
	"bytes"
	"errors"
	"io"

	"github.com/rustgo/rustgo/internal/foreign"
)

const (
	// maxTransfer bounds the copy that a reader or writer is given.
	maxTransfer = 1 << 20
	// maxEmptyReads is how often a reader may return nothing before that is an error.
	maxEmptyReads = 100
)

var errBadCount = errors.New("a reader or writer returned an impossible count")

// transfer returns the buffer that Rust's read or write names.
func (f *Frame) transfer() []byte {
	return foreign.Slice[byte](f.Word(0), min(f.Word(1), maxTransfer))
}

// Reader writes a reader. If kept, Rust may use it until it drops it.
func (e *Encoder) Reader(r io.Reader, kept bool) {
	if r == nil {
		e.RefuseNil()
		return
	}
	// The reader never sees Rust's memory, so that it cannot hold on to it.
	var buffer []byte
	// Rust cannot have both bytes and an error, so the error waits for the next read.
	var pending error
	read := func(size int) (n int, err error) {
		if err, pending = pending, nil; err != nil {
			return 0, err
		}
		if size > len(buffer) {
			buffer = make([]byte, size)
		}
		for range maxEmptyReads {
			switch n, err = r.Read(buffer[:size:size]); {
			case n < 0 || n > size:
				return 0, errBadCount
			case n > 0:
				pending = err
				return n, nil
			case err != nil:
				return 0, err
			}
		}
		return 0, io.ErrNoProgress
	}
	e.Callback(kept, func(f *Frame) {
		n, err := read(len(f.transfer()))
		if err == io.EOF {
			err = nil
		}
		copy(f.transfer(), buffer[:n])
		f.ReturnWordError(uint64(n), err)
	})
}

// Writer writes a writer. If kept, Rust may use it until it drops it.
func (e *Encoder) Writer(w io.Writer, kept bool) {
	if w == nil {
		e.RefuseNil()
		return
	}
	e.Callback(kept, func(f *Frame) {
		// Rust sends no empty write, so that stands for a flush.
		p := bytes.Clone(f.transfer())
		if len(p) == 0 {
			f.ReturnWordError(0, flush(w))
			return
		}
		n, err := w.Write(p)
		switch {
		case err != nil:
		case n < 0 || n > len(p):
			err = errBadCount
		case n < len(p):
			err = io.ErrShortWrite
		}
		f.ReturnWordError(uint64(n), err)
	})
}

func flush(w io.Writer) error {
	switch w := w.(type) {
	case interface{ Flush() error }:
		return w.Flush()
	case interface{ Flush() }:
		w.Flush()
	}
	return nil
}
