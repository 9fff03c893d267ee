package types

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"strings"
	"testing"
	"testing/iotest"
)

func TestReadersAndWriters(t *testing.T) {
	text := strings.Repeat("0123456789", 3000)
	same := func(r io.Reader) io.Reader { return r }
	for _, wrap := range []func(io.Reader) io.Reader{same, iotest.DataErrReader, iotest.HalfReader} {
		var out strings.Builder
		equal(t, list(Copy(bufio.NewWriterSize(&out, 1<<16), wrap(strings.NewReader(text)))), list(uint64(len(text)), nil))
		equal(t, out.String(), text)
	}
	_, err := Copy(nil, strings.NewReader(""))
	isRefusal(t, err, "to", "nil")
	_, err = Copy(io.Discard, nil)
	isRefusal(t, err, "from", "nil")
}

func TestAWriterMayKeepWhatItIsGiven(t *testing.T) {
	data := bytes.Repeat([]byte("abcdefg"), 500_000)
	var parts [][]byte
	keep := writerFunc(func(p []byte) (int, error) { parts = append(parts, p); return len(p), nil })
	equal(t, WriteAtOnce(keep, data), nil)
	_, _ = Copy(keep, iotest.OneByteReader(strings.NewReader("xyz")))
	equal(t, bytes.Equal(bytes.Join(parts, nil), append(data, "xyz"...)), true)
}

func TestStreamErrorsComeBack(t *testing.T) {
	reader := func(n int, err error) io.Reader { return readerFunc(func([]byte) (int, error) { return n, err }) }
	writer := func(n int, err error) io.Writer { return writerFunc(func([]byte) (int, error) { return n, err }) }

	var out bytes.Buffer
	_, err := Copy(&out, reader(2, errMine))
	equal(t, list(errors.Is(err, errMine), out.Len()), list(true, 2))
	_, err = Copy(&out, reader(0, nil))
	equal(t, err, io.ErrNoProgress)
	equal(t, errors.Is(WriteAtOnce(writer(3, errMine), []byte("abc")), errMine), true)
	equal(t, WriteAtOnce(writer(2, nil), []byte("abc")), io.ErrShortWrite)

	for _, n := range []int{-1, 1 << 30} {
		_, err = Copy(&out, reader(n, nil))
		equal(t, strings.Contains(err.Error(), "impossible count"), true)
		equal(t, strings.Contains(WriteAtOnce(writer(n, nil), []byte("a")).Error(), "impossible count"), true)
	}

	equal(t, ErrorKind(reader(0, io.EOF)), "Ok(0)")
	equal(t, ErrorKind(reader(0, io.ErrUnexpectedEOF)), "Err(UnexpectedEof)")
	equal(t, ErrorKind(reader(0, &fs.PathError{Err: fs.ErrNotExist})), "Err(NotFound)")
	equal(t, ErrorKind(reader(0, errMine)), "Err(Other)")
}
