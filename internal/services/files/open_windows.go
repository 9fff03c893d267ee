//go:build amd64 || arm64

package files

import (
	"os"
	"path/filepath"
	"syscall"

	"github.com/rustgo/rustgo/internal/services/errno"
	"github.com/rustgo/rustgo/internal/services/native"
)

// share is everything, so that an open file can be renamed or removed.
const share = syscall.FILE_SHARE_READ | syscall.FILE_SHARE_WRITE | syscall.FILE_SHARE_DELETE

func createFile(path string, access, disposition, flags uint32) (syscall.Handle, error) {
	name, err := syscall.UTF16PtrFromString(path)
	if err != nil {
		return 0, err
	}
	return syscall.CreateFile(name, access, share, nil, disposition, flags|syscall.FILE_FLAG_BACKUP_SEMANTICS, 0)
}

var reOpenFile = native.Kernel32.NewProc("ReOpenFile")

// withWriter runs do with another handle of the file, which can read and write.
func (f *file) withWriter(do func(syscall.Handle) error) error {
	return f.withAnother(f.native, syscall.GENERIC_READ|syscall.GENERIC_WRITE, do)
}

// withAnother runs do with another handle than the file's own. A regular file is found even if it
// has been renamed.
func (f *file) withAnother(own uintptr, access uint32, do func(syscall.Handle) error) (err error) {
	var handle syscall.Handle
	if f.regular {
		var result uintptr
		result, _, err = reOpenFile.Call(own, uintptr(access), share, 0)
		handle = syscall.Handle(result)
	} else {
		handle, err = createFile(f.os.Name(), access, syscall.OPEN_EXISTING, 0)
	}
	if handle == syscall.InvalidHandle || handle == 0 {
		return err
	}
	defer syscall.CloseHandle(handle)
	return do(handle)
}

// open needs nothing for openNoTerminal: no file becomes a process's terminal here.
func (at place) open(flags int, mode uint32) (*file, error) {
	const genericWrite, writeData, writeThrough, noBuffering = 0x120116, 0x2, 0x80000000, 0x20000000
	const createNew = openCreate | openExclusive
	kind := at.kind(flags&openNoFollow == 0)
	switch {
	case flags&openNoAccessTime != 0:
		return nil, errno.EINVAL
	case kind != 0 && flags&createNew == createNew:
		return nil, errno.EEXIST
	case kind == modeLink:
		return nil, errno.ELOOP
	case kind == modeDirectory && flags&(openAccess|openCreate) != 0:
		return nil, errno.EISDIR
	case kind != 0 && kind != modeDirectory && flags&openDirectory != 0:
		return nil, errno.ENOTDIR
	}

	var access, options uint32 = 0, syscall.FILE_ATTRIBUTE_NORMAL
	if flags&openAccess != openWrite {
		access |= syscall.GENERIC_READ
	}
	if flags&(openAccess|openTruncate) != 0 {
		access |= genericWrite
	}
	if flags&openCreate != 0 && mode&^mask.Load()&0o200 == 0 {
		options = syscall.FILE_ATTRIBUTE_READONLY
	}
	if flags&(openSyncData|openSyncAll) != 0 {
		options |= writeThrough
	}
	if flags&openDirect != 0 {
		options |= noBuffering
	}
	var disposition uint32 = syscall.OPEN_EXISTING
	if flags&createNew == createNew {
		disposition = syscall.CREATE_NEW
	} else if flags&openCreate != 0 {
		disposition = syscall.OPEN_ALWAYS
	}

	name, err := filepath.Abs(at.name())
	if err != nil {
		return nil, err
	}
	handle, err := createFile(name, access, disposition, options)
	if err == syscall.ERROR_ACCESS_DENIED && flags&(openAppend|openTruncate) == openAppend {
		handle, err = createFile(name, access&^writeData, disposition, options) // it may allow only that
	}
	if err != nil {
		return nil, at.explain(err)
	}
	f := &file{os: os.NewFile(uintptr(handle), name), native: uintptr(handle)}
	device, _ := syscall.GetFileType(handle)
	f.regular = device == syscall.FILE_TYPE_DISK && kind != modeDirectory
	switch {
	case flags&openNonBlock != 0 && device != syscall.FILE_TYPE_DISK:
		err = errno.EINVAL
	case flags&openTruncate != 0 && f.regular:
		// CREATE_ALWAYS would also replace the file's attributes.
		err = f.os.Truncate(0)
	}
	if err != nil {
		f.Close()
		return nil, err
	}
	return f, nil
}

// applyFlags has only to refuse. Write looks at openAppend, and openNonBlock means nothing to a
// file on a disk.
func (f *file) applyFlags(flags int) error {
	fixed := openDirect | openNoAccessTime
	if !f.regular {
		fixed |= openNonBlock
	}
	if (flags^int(f.flags.Load()))&fixed != 0 {
		return errno.EINVAL
	}
	return nil
}
