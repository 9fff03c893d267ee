package kernel

import (
	"bytes"
	"io"
	"os"
	"runtime"
	"testing"
	"unsafe"

	"github.com/rustgo/rustgo/internal/numbers"
	"github.com/rustgo/rustgo/internal/services/errno"
)

func TestStandardStreamsWriteWithoutPackageFiles(t *testing.T) {
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer reader.Close()
	received := make(chan []byte)
	go func() {
		all, _ := io.ReadAll(reader)
		received <- all
	}()
	defer func(old *os.File) { os.Stderr = old }(os.Stderr)
	os.Stderr = writer

	text := bytes.Repeat([]byte("seven b"), outputPiece/3)
	address, size := int64(uintptr(unsafe.Pointer(&text[0]))), int64(len(text))
	parts := &[4]int64{address, 5, address + 6, 1}
	var pinner runtime.Pinner
	defer pinner.Unpin()
	pinner.Pin(&text[0])
	pinner.Pin(parts)
	check := func(name string, got, want int64) {
		if got != want {
			t.Errorf("%s: got %d, want %d", name, got, want)
		}
	}
	check("several pieces", ask(numbers.ServiceWrite, 2, address, size, -1), size)
	check("nothing", ask(numbers.ServiceWrite, 2, 1, 0, -1), 0)
	check("two parts", ask(numbers.ServiceWriteMany, 2, int64(uintptr(unsafe.Pointer(parts))), 2, -1), 6)
	check("the standard input", ask(numbers.ServiceWrite, 0, address, 1, -1), -int64(errno.EBADF))
	check("its flags", ask(numbers.ServiceOpenFlags, 2), 1)
	writer.Close()
	check("a closed stream", ask(numbers.ServiceWrite, 2, address, 1, -1), -int64(errno.EBADF))
	if got := <-received; string(got) != string(text)+"sevenb" {
		t.Errorf("the %d bytes that arrived are not those that were written", len(got))
	}
}
