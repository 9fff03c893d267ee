package services

import (
	"math"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"golang.org/x/sys/windows"
)

// Windows has no paths from a descriptor, so an open file remembers its
// absolute one. Where Windows gives one error for several causes, the functions
// here look at the file to say which it was.

// createFile shares everything, so that an open file can be renamed or removed.
func createFile(path string, access, disposition, flags uint32) (windows.Handle, error) {
	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return 0, err
	}
	const share = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	return windows.CreateFile(name, access, share, nil, disposition, flags|windows.FILE_FLAG_BACKUP_SEMANTICS, 0)
}

// explain tells a missing directory from a file in its place.
func (at place) explain(err error) error {
	if err == nil || linuxError(err) != errNoEntry {
		return err
	}
	for path := at.name(); filepath.Dir(path) != path; {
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

// kind returns the top bits of the mode, or 0 if there is no such file.
func (at place) kind(follow bool) uint64 {
	info, err := at.info(follow)
	if err != nil {
		return 0
	}
	return linuxKind(info.Mode())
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

	var access, options uint32 = 0, windows.FILE_ATTRIBUTE_NORMAL
	if flags&openAccess != openWrite {
		access |= windows.FILE_GENERIC_READ
	}
	if flags&openAccess != 0 {
		access |= windows.FILE_GENERIC_WRITE
	}
	if flags&(openAppend|openTruncate) == openAppend {
		access &^= windows.FILE_WRITE_DATA
	}
	if flags&openCreate != 0 && mode&0o200 == 0 {
		options = windows.FILE_ATTRIBUTE_READONLY
	}
	if flags&openSync != 0 {
		options |= windows.FILE_FLAG_WRITE_THROUGH
	}
	var disposition uint32 = windows.OPEN_EXISTING
	if flags&createNew == createNew {
		disposition = windows.CREATE_NEW
	} else if flags&openCreate != 0 {
		disposition = windows.OPEN_ALWAYS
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
	if kind, _ := windows.GetFileType(handle); flags&openTruncate != 0 && kind == windows.FILE_TYPE_DISK {
		if err := f.Truncate(0); err != nil {
			f.Close()
			return nil, err
		}
	}
	return f, nil
}

// withHandle opens the file anew, unless it is open and access is 0.
func (at place) withHandle(follow bool, access uint32, do func(windows.Handle) error) error {
	if at.itself && access == 0 {
		return at.from.control(func(handle uintptr) error { return do(windows.Handle(handle)) })
	}
	var options uint32
	if !follow {
		options = windows.FILE_FLAG_OPEN_REPARSE_POINT
	}
	handle, err := createFile(at.name(), access, windows.OPEN_EXISTING, options)
	if err != nil {
		return at.explain(err)
	}
	defer windows.CloseHandle(handle)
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
	_ = at.withHandle(follow, 0, func(handle windows.Handle) error {
		var data windows.ByHandleFileInformation
		err := windows.GetFileInformationByHandle(handle, &data)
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
	return at.withHandle(follow, windows.FILE_WRITE_ATTRIBUTES, func(handle windows.Handle) error {
		a, m := windows.NsecToFiletime(accessed.UnixNano()), windows.NsecToFiletime(modified.UnixNano())
		return windows.SetFileTime(handle, nil, &a, &m)
	})
}

func (at place) makeDirectory(mode uint32) error {
	err := os.Mkdir(at.name(), os.FileMode(mode).Perm())
	if err != nil && at.kind(false) != 0 { // for a drive's root, Windows denies access
		return errExists
	}
	return at.explain(err)
}

func (at place) remove(directory bool) error {
	switch kind := at.kind(false); {
	case kind == modeDirectory && !directory:
		return errIsDirectory
	case kind != 0 && kind != modeDirectory && directory:
		return errNotDirectory
	}
	return at.explain(os.Remove(at.name()))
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

func (at place) link(to place) error { return at.explain(os.Link(at.name(), to.name())) }

func (at place) symlink(target string) error { return at.explain(os.Symlink(target, at.name())) }

func (at place) readLink() (string, error) {
	if kind := at.kind(false); kind != 0 && kind != modeLink {
		return "", errInvalid
	}
	target, err := os.Readlink(at.name())
	return target, at.explain(err)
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
	return f.control(func(native uintptr) error {
		handle := windows.Handle(native)
		err := windows.UnlockFileEx(handle, 0, math.MaxUint32, math.MaxUint32, new(windows.Overlapped))
		if err != nil && err != windows.ERROR_NOT_LOCKED && err != windows.ERROR_LOCK_VIOLATION {
			return err
		}
		var flags uint32
		switch operation &^ lockNoWait {
		case lockRelease:
			return nil
		case lockExclusive:
			flags = windows.LOCKFILE_EXCLUSIVE_LOCK
		case lockShared:
		default:
			return errInvalid
		}
		if operation&lockNoWait != 0 {
			flags |= windows.LOCKFILE_FAIL_IMMEDIATELY
		}
		return windows.LockFileEx(handle, flags, 0, math.MaxUint32, math.MaxUint32, new(windows.Overlapped))
	})
}

func (f *file) terminal() error {
	return f.control(func(handle uintptr) error {
		if windows.GetConsoleMode(windows.Handle(handle), new(uint32)) != nil {
			return errNotTerminal
		}
		return nil
	})
}
