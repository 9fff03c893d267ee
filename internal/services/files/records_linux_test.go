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

func TestRecordLocksAnswerAsTheSystemDoes(t *testing.T) {
	path := filepath.Join(t.TempDir(), "locked")
	open := func(flags int) int64 {
		opened, err := os.OpenFile(path, flags|os.O_CREATE, 0o666)
		if err != nil {
			t.Fatal(err)
		}
		return descriptorOf(t, opened)
	}
	writer, reader := open(os.O_RDWR), open(os.O_RDONLY)
	record := new(kernel.Record)
	var pinner runtime.Pinner
	pinner.Pin(record)
	defer pinner.Unpin()
	// A lock that belongs to an open file conflicts with those of its own process.
	const setOpenFileLock = 37
	for i, c := range []struct {
		fd, command int64
		kind        int16
		result      int64
	}{
		{writer, kernel.SetLock, kernel.WriteLock, 0},
		{reader, setOpenFileLock, kernel.ReadLock, -int64(errno.EAGAIN)},
		{writer, kernel.SetLock, kernel.NoLock, 0},
		{reader, setOpenFileLock, kernel.ReadLock, 0},
		{writer, kernel.SetLock, kernel.WriteLock, -int64(errno.EAGAIN)},
		{writer, kernel.SetLock, 9, -int64(errno.EINVAL)},
		{reader, kernel.SetLock, kernel.WriteLock, -int64(errno.EBADF)},
		{reader + 1000, kernel.SetLock, kernel.ReadLock, -int64(errno.EBADF)},
	} {
		*record = kernel.Record{Kind: c.kind, Start: 3, Length: 1}
		address := uint64(uintptr(unsafe.Pointer(record)))
		r := kernel.Request{Service: numbers.ServiceLockRecord, Args: [6]uint64{uint64(c.fd), uint64(c.command), address}}
		kernel.Serve(nil, &r)
		if got := int64(r.Args[0]); got != c.result {
			t.Errorf("step %d, %+v: got %d", i, c, got)
		}
	}
}
