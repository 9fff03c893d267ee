//go:build amd64 || arm64

package files

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"unsafe"

	"github.com/rustgo/rustgo/internal/numbers"
	"github.com/rustgo/rustgo/internal/services/errno"
	"github.com/rustgo/rustgo/internal/services/kernel"
)

func TestReadAnswersAsTheSystemDoes(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "digits")
	if err := os.WriteFile(path, []byte("0123456789"), 0o666); err != nil {
		t.Fatal(err)
	}
	open := func(path string) int64 {
		opened, err := os.Open(path)
		if err != nil {
			t.Fatal(err)
		}
		return descriptorOf(t, opened)
	}
	digits, directory := open(path), open(folder)
	buffer := new([4]byte)
	var pinner runtime.Pinner
	pinner.Pin(buffer)
	defer pinner.Unpin()
	for _, c := range []struct {
		fd, offset, result int64
		text               string
	}{
		{digits, 3, 4, "3456"},
		{digits, 8, 2, "89"},
		{digits, 99, 0, ""},
		{digits, -1, 4, "0123"},
		{digits, -1, 4, "4567"},
		{directory, 0, -int64(errno.EISDIR), ""},
		{directory + 1000, 0, -int64(errno.EBADF), ""},
	} {
		address := uint64(uintptr(unsafe.Pointer(buffer)))
		r := kernel.Request{Service: numbers.ServiceRead, Args: [6]uint64{uint64(c.fd), address, 4, uint64(c.offset)}}
		kernel.Serve(nil, &r)
		if got := int64(r.Args[0]); got != c.result || string(buffer[:len(c.text)]) != c.text {
			t.Errorf("%+v: got %d and %q", c, got, buffer)
		}
	}
}

// descriptorOf gives the file a number until the test ends. Closing that must then close the file.
func descriptorOf(t *testing.T, opened *os.File) int64 {
	number := kernel.Add(&file{os: opened, native: opened.Fd()})
	t.Cleanup(func() {
		kernel.Serve(nil, &kernel.Request{Service: numbers.ServiceClose, Args: [6]uint64{uint64(number)}})
		if opened.Close() == nil {
			t.Error("a call has kept the file open")
		}
	})
	return number
}
