//go:build (linux || darwin || freebsd || windows) && (amd64 || arm64)

package files

import (
	"encoding/binary"
	"io"
	"os"
	"sync"
	"sync/atomic"

	"github.com/rustgo/rustgo/internal/services/errno"
	"github.com/rustgo/rustgo/internal/services/kernel"
)

// A file is the descriptor of something that was opened by its path.
type file struct {
	kernel.Unsupported
	os *os.File
	// native is the system's descriptor or handle, except in a stream. The table of descriptors
	// keeps it open under a method of kernel.Descriptor. Other code must use control.
	native uintptr
	flags  atomic.Int32
	//lint:ignore U1000 only Windows has any
	systemState

	mu sync.Mutex
	// listed holds entries that were read from a directory, and not yet asked for.
	listed []entry
	// opened is the result of root, once that has been needed.
	opened *os.Root
}

// An entry is a name in a directory.
type entry struct {
	name  string
	inode uint64
	kind  byte // the top four bits of its mode, or 0 if unknown
}

// asFile also finds the file in a stream.
func (f *file) asFile() *file { return f }

func (f *file) has(flags int32) bool { return f.flags.Load()&flags != 0 }

func (f *file) readable() bool { return !f.has(openWrite) }

func (f *file) writable() bool { return f.has(openAccess) }

func (f *file) Flags() (int, error) { return int(f.flags.Load()), nil }

func (f *file) SetFlags(flags int) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	flags = int(f.flags.Load())&^openChangeable | flags&openChangeable
	err := f.applyFlags(flags)
	if err == nil {
		f.flags.Store(int32(flags))
	}
	return err
}

func (f *file) Stat() (kernel.Attributes, error) { return place{from: f, itself: true}.stat(true) }

func (f *file) Seek(offset int64, whence int) (int64, error) {
	if whence < io.SeekStart || whence > io.SeekEnd {
		return 0, errno.EINVAL
	}
	f.mu.Lock()
	f.listed = nil
	f.mu.Unlock()
	return f.seek(offset, whence)
}

func (f *file) Truncate(size int64) error {
	if size < 0 || !f.writable() {
		return errno.EINVAL
	}
	return f.os.Truncate(size)
}

func (f *file) List(to kernel.Buffer) (int64, error) {
	names.RLock()
	defer names.RUnlock()
	f.mu.Lock()
	defer f.mu.Unlock()
	if len(f.listed) == 0 {
		var err error
		if f.listed, err = f.list(); err != nil {
			return 0, err
		}
	}
	var batch []byte
	for ; len(f.listed) > 0 && len(batch)+len(f.listed[0].name)+10 <= int(to.Size); f.listed = f.listed[1:] {
		next := f.listed[0]
		batch = append(binary.LittleEndian.AppendUint64(batch, next.inode), next.kind)
		batch = append(append(batch, next.name...), 0)
	}
	kernel.CopyOut(to.Address, batch)
	return int64(len(batch)), nil
}

func (f *file) Backing() (kernel.Backing, error) {
	return kernel.Backing{Native: f.native, Name: f.os.Name(), Readable: f.readable(), Writable: f.writable()}, nil
}

func (f *file) Close() error {
	f.dropRecords()
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.opened != nil {
		f.opened.Close()
	}
	return f.os.Close()
}

// control runs do with the system's own descriptor or handle.
func (f *file) control(do func(native uintptr) error) error {
	conn, err := f.os.SyscallConn()
	if err != nil {
		return err
	}
	if closed := conn.Control(func(native uintptr) { err = do(native) }); closed != nil {
		return errno.EBADF
	}
	return err
}
