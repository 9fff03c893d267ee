//go:build (linux || darwin || freebsd || windows) && (amd64 || arm64)

package services

import (
	"encoding/binary"
	"io"
	"os"
	"sync"
)

// The flags of open.
const (
	openWrite     = 0x1
	openReadWrite = 0x2
	openAccess    = openWrite | openReadWrite
	openCreate    = 0x40
	openExclusive = 0x80
	openTruncate  = 0x200
	openAppend    = 0x400
	openNonBlock  = 0x800
	openSync      = 0x1000
	openDirectory = 0x10000
	openNoFollow  = 0x20000
)

// A file is what one or more descriptors stand for.
type file struct {
	*os.File
	flags int
	// users counts descriptors, under the table's lock. Go is a user of its standard streams.
	users int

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

func open(a *args) (int64, error) {
	at, err := a.place(0)
	if err != nil {
		return 0, err
	}
	f, err := at.open(a.int(2), uint32(a[3])&modePermissions)
	if err != nil {
		return 0, err
	}
	if a.int(2)&openNoFollow != 0 && at.anchored() {
		if err := at.confirm(f); err != nil {
			f.Close()
			return 0, err
		}
	}
	return descriptors.add(&file{File: f, flags: a.int(2)}), nil
}

func pipe(a *args) (int64, error) {
	r, w, err := os.Pipe()
	if err != nil {
		return 0, err
	}
	a[1] = uint64(descriptors.add(&file{File: w, flags: openWrite}))
	return descriptors.add(&file{File: r}), nil
}

// chunk is the most that is moved at a time. See args for why it is copied.
const chunk = 128 << 10

var buffers = sync.Pool{New: func() any { return new([chunk]byte) }}

// read reads from offset, or from the file's position if that is negative.
func (f *file) read(address uint64, size, offset int64) (done int64, err error) {
	if f.flags&openAccess == openWrite {
		return 0, errBadFile
	}
	buffer := buffers.Get().(*[chunk]byte)
	defer buffers.Put(buffer)
	for done < size {
		var n int
		if part := buffer[:min(size-done, chunk)]; offset < 0 {
			n, err = f.Read(part)
		} else {
			n, err = f.ReadAt(part, offset+done)
		}
		copyOut(address+uint64(done), buffer[:n])
		done += int64(n)
		// Only a regular file can be asked for more without the risk of waiting.
		if err != nil || n < chunk || done == chunk && done < size && !f.is(0) {
			break
		}
	}
	switch {
	case done > 0 || err == nil || err == io.EOF:
		return done, nil
	case f.is(os.ModeDir):
		return 0, errIsDirectory
	}
	return 0, err
}

func (f *file) is(kind os.FileMode) bool {
	info, err := f.Stat()
	return err == nil && info.Mode().Type() == kind
}

// write writes at offset, or at the file's position if that is negative.
func (f *file) write(address uint64, size, offset int64) (done int64, err error) {
	if f.flags&openAccess == 0 {
		return 0, errBadFile
	}
	buffer := buffers.Get().(*[chunk]byte)
	defer buffers.Put(buffer)
	for done < size && err == nil {
		var n int
		part := buffer[:min(size-done, chunk)]
		copyIn(part, address+uint64(done))
		// Linux appends even when it is given an offset.
		if offset < 0 || f.flags&openAppend != 0 {
			n, err = f.Write(part)
		} else {
			n, err = f.WriteAt(part, offset+done)
		}
		done += int64(n)
	}
	if done > 0 {
		return done, nil
	}
	return 0, err
}

func (f *file) seek(offset int64, whence int) (int64, error) {
	if whence < io.SeekStart || whence > io.SeekEnd {
		return 0, errInvalid
	}
	f.mu.Lock()
	f.listed = nil
	f.mu.Unlock()
	return f.Seek(offset, whence)
}

func (f *file) truncate(size int64) error {
	if size < 0 || f.flags&openAccess == 0 {
		return errInvalid
	}
	return f.Truncate(size)
}

// readDirectory fills a buffer with entries: each an inode number, a kind, and
// a name that ends in NUL. It answers 0 at the end.
func (f *file) readDirectory(address uint64, size int) (int64, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if len(f.listed) == 0 {
		var err error
		if f.listed, err = f.list(); err != nil {
			return 0, err
		}
	}
	var batch []byte
	for ; len(f.listed) > 0 && len(batch)+len(f.listed[0].name)+10 <= size; f.listed = f.listed[1:] {
		next := f.listed[0]
		batch = append(binary.LittleEndian.AppendUint64(batch, next.inode), next.kind)
		batch = append(append(batch, next.name...), 0)
	}
	copyOut(address, batch)
	return int64(len(batch)), nil
}

// control runs do with the system's own descriptor or handle.
func (f *file) control(do func(native uintptr) error) error {
	conn, err := f.SyscallConn()
	if err != nil {
		return err
	}
	if closed := conn.Control(func(native uintptr) { err = do(native) }); closed != nil {
		return errBadFile
	}
	return err
}
