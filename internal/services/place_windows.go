//go:build amd64 || arm64

package services

import (
	"math"
	"os"
	"path/filepath"
	"syscall"
	"time"
	"unicode/utf8"
	"unsafe"
)

// Where Windows gives one error for several causes, the functions here look at
// the file to say which it was.

var (
	kernel32     = syscall.NewLazyDLL("kernel32.dll")
	lockFileEx   = kernel32.NewProc("LockFileEx")
	unlockFileEx = kernel32.NewProc("UnlockFileEx")
)

// createFile shares everything, so that an open file can be renamed or removed.
func createFile(path string, access, disposition, flags uint32) (syscall.Handle, error) {
	name, err := syscall.UTF16PtrFromString(path)
	if err != nil {
		return 0, err
	}
	const share = syscall.FILE_SHARE_READ | syscall.FILE_SHARE_WRITE | syscall.FILE_SHARE_DELETE
	return syscall.CreateFile(name, access, share, nil, disposition, flags|syscall.FILE_FLAG_BACKUP_SEMANTICS, 0)
}

// explain tells a missing directory from a file in its place, and from an impossible name.
func (at place) explain(err error) error {
	if err == nil || linuxError(err) != errNoEntry {
		return err
	}
	for path := at.name(); filepath.Dir(path) != path; {
		if utf8.RuneCountInString(filepath.Base(path)) > 255 {
			return errLongName
		}
		path = filepath.Dir(path)
		if info, missing := os.Stat(path); missing == nil {
			if !info.IsDir() {
				return errNotDirectory
			}
			break
		}
	}
	return err
}

func (at place) info(follow bool) (os.FileInfo, error) {
	if at.itself {
		return at.from.Stat()
	}
	info, err := os.Lstat(at.name())
	// Go calls a junction irregular. To Rust it is a link, and not to be descended into.
	if err == nil && info.Mode()&os.ModeIrregular != 0 {
		if _, err := os.Readlink(at.name()); err == nil {
			info = junction{info}
		}
	}
	if err == nil && follow && info.Mode()&(os.ModeSymlink|os.ModeIrregular) != 0 {
		return os.Stat(at.name())
	}
	return info, err
}

type junction struct{ os.FileInfo }

func (j junction) Mode() os.FileMode { return j.FileInfo.Mode().Perm() | os.ModeSymlink }

func (at place) open(flags int, mode uint32) (*os.File, error) {
	const genericWrite, writeData, writeThrough = 0x120116, 0x2, 0x80000000
	const createNew = openCreate | openExclusive
	switch kind := at.kind(flags&openNoFollow == 0); {
	case kind != 0 && flags&createNew == createNew:
		return nil, errExists
	case kind == modeLink:
		return nil, errLoop
	case kind == modeDirectory && flags&(openAccess|openCreate) != 0:
		return nil, errIsDirectory
	case kind != 0 && kind != modeDirectory && flags&openDirectory != 0:
		return nil, errNotDirectory
	}

	var access, options uint32 = 0, syscall.FILE_ATTRIBUTE_NORMAL
	if flags&openAccess != openWrite {
		access |= syscall.GENERIC_READ
	}
	if flags&openAccess != 0 {
		access |= genericWrite
	}
	if flags&(openAppend|openTruncate) == openAppend {
		access &^= writeData
	}
	if flags&openCreate != 0 && mode&0o200 == 0 {
		options = syscall.FILE_ATTRIBUTE_READONLY
	}
	if flags&openSync != 0 {
		options |= writeThrough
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
	if err != nil {
		return nil, at.explain(err)
	}
	f := os.NewFile(uintptr(handle), name)
	// CREATE_ALWAYS would also replace the file's attributes.
	if kind, _ := syscall.GetFileType(handle); flags&openTruncate != 0 && kind == syscall.FILE_TYPE_DISK {
		if err := f.Truncate(0); err != nil {
			f.Close()
			return nil, err
		}
	}
	return f, nil
}

// withHandle opens the file anew, unless it is open and access is 0.
func (at place) withHandle(follow bool, access uint32, do func(syscall.Handle) error) error {
	if at.itself && access == 0 {
		return at.from.control(func(handle uintptr) error { return do(syscall.Handle(handle)) })
	}
	var options uint32
	if !follow {
		options = syscall.FILE_FLAG_OPEN_REPARSE_POINT
	}
	handle, err := createFile(at.name(), access, syscall.OPEN_EXISTING, options)
	if err != nil {
		return at.explain(err)
	}
	defer syscall.CloseHandle(handle)
	return do(handle)
}

func (at place) stat(follow bool) (attributes, error) {
	info, err := at.info(follow)
	if err != nil {
		return attributes{}, at.explain(err)
	}
	size, modified := uint64(info.Size()), toTimespec(info.ModTime())
	found := attributes{
		mode: linuxKind(info.Mode()) | uint64(info.Mode().Perm()), links: 1,
		size: size, blockSize: 4096, blocks: (size + 511) / 512,
		accessed: modified, modified: modified, changed: modified,
	}
	if data, ok := info.Sys().(*syscall.Win32FileAttributeData); ok {
		found.accessed = toTimespec(time.Unix(0, data.LastAccessTime.Nanoseconds()))
		found.created = toTimespec(time.Unix(0, data.CreationTime.Nanoseconds()))
	}
	// Pipes and consoles have no identity, and are described without one.
	_ = at.withHandle(follow, 0, func(handle syscall.Handle) error {
		var data syscall.ByHandleFileInformation
		err := syscall.GetFileInformationByHandle(handle, &data)
		if err == nil {
			found.device, found.links = uint64(data.VolumeSerialNumber), uint64(data.NumberOfLinks)
			found.inode = uint64(data.FileIndexHigh)<<32 | uint64(data.FileIndexLow)
		}
		return err
	})
	return found, nil
}

func (at place) setMode(mode uint32) error {
	return at.explain(os.Chmod(at.name(), os.FileMode(mode).Perm()))
}

func (at place) setOwner(follow bool, user, group int) error { return errNoSys }

func (at place) setTimes(follow bool, accessed, modified time.Time) error {
	return at.withHandle(follow, syscall.FILE_WRITE_ATTRIBUTES, func(handle syscall.Handle) error {
		a, m := syscall.NsecToFiletime(accessed.UnixNano()), syscall.NsecToFiletime(modified.UnixNano())
		return syscall.SetFileTime(handle, nil, &a, &m)
	})
}

func (at place) makeDirectory(mode uint32) error {
	err := os.Mkdir(at.name(), os.FileMode(mode).Perm())
	if err != nil && at.kind(false) != 0 { // for a drive's root, Windows denies access
		return errExists
	}
	return at.explain(err)
}

func (at place) rename(to place) error {
	from, onto := at.kind(false), to.kind(false)
	switch {
	case from == 0 || onto == 0:
	case from == modeDirectory && onto != modeDirectory:
		return errNotDirectory
	case from != modeDirectory && onto == modeDirectory:
		return errIsDirectory
	case from == modeDirectory:
		// Unix replaces an empty directory.
		old, _ := os.Lstat(at.name())
		if target, _ := os.Lstat(to.name()); !os.SameFile(old, target) {
			if err := to.remove(true); err != nil {
				return err
			}
		}
	}
	return to.explain(at.explain(os.Rename(at.name(), to.name())))
}

func workingDirectory() (string, error) { return forRust(os.Getwd()) }

func absolute(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path)
}

// The operations of flock.
const (
	lockShared    = 1
	lockExclusive = 2
	lockNoWait    = 4
	lockRelease   = 8
)

// lock drops the lock that the file has before it takes another, as flock does.
func (f *file) lock(operation int) error {
	const failImmediately, exclusive = 1, 2
	const notLocked, lockViolation syscall.Errno = 158, 33
	const all = math.MaxUint32
	return f.control(func(handle uintptr) error {
		ok, _, err := unlockFileEx.Call(handle, 0, all, all, uintptr(unsafe.Pointer(new(syscall.Overlapped))))
		if uint32(ok) == 0 && err != notLocked && err != lockViolation {
			return err
		}
		var flags uintptr
		switch operation &^ lockNoWait {
		case lockRelease:
			return nil
		case lockExclusive:
			flags = exclusive
		case lockShared:
		default:
			return errInvalid
		}
		if operation&lockNoWait != 0 {
			flags |= failImmediately
		}
		if ok, _, err := lockFileEx.Call(handle, flags, 0, all, all, uintptr(unsafe.Pointer(new(syscall.Overlapped)))); uint32(ok) == 0 {
			return err
		}
		return nil
	})
}

func (f *file) terminal() error {
	return f.control(func(handle uintptr) error {
		if syscall.GetConsoleMode(syscall.Handle(handle), new(uint32)) != nil {
			return errNotTerminal
		}
		return nil
	})
}
