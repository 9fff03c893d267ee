//go:build amd64 || arm64

package files

import (
	"os"
	"path/filepath"
	"sync/atomic"
	"syscall"
	"time"
	"unicode/utf8"
	"unsafe"

	"github.com/rustgo/rustgo/internal/services/errno"
	"github.com/rustgo/rustgo/internal/services/kernel"
	"github.com/rustgo/rustgo/internal/services/native"
)

// Where Windows gives one error for several causes, the functions here look at
// the file to say which it was.

// explain tells a missing directory from a file in its place, and from an impossible name.
func (at place) explain(err error) error {
	if err == nil || errno.Of(err) != errno.ENOENT {
		return err
	}
	for path := at.name(); filepath.Dir(path) != path; {
		if utf8.RuneCountInString(filepath.Base(path)) > 255 {
			return errno.ENAMETOOLONG
		}
		path = filepath.Dir(path)
		if info, missing := os.Stat(path); missing == nil {
			if !info.IsDir() {
				return errno.ENOTDIR
			}
			break
		}
	}
	return err
}

func (at place) info(follow bool) (os.FileInfo, error) {
	if at.itself {
		return at.from.os.Stat()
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

// withHandle opens the file anew, unless it is open with enough access.
func (at place) withHandle(follow bool, access uint32, do func(syscall.Handle) error) error {
	if at.itself {
		return at.from.control(func(handle uintptr) error {
			err := do(syscall.Handle(handle))
			if access != 0 && err == syscall.ERROR_ACCESS_DENIED {
				return at.from.withAnother(handle, access, do)
			}
			return err
		})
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

func (at place) stat(follow bool) (kernel.Attributes, error) {
	info, err := at.info(follow)
	if err != nil {
		return kernel.Attributes{}, at.explain(err)
	}
	size, modified := uint64(info.Size()), toTime(info.ModTime())
	found := kernel.Attributes{
		Mode: linuxKind(info.Mode()) | uint64(info.Mode().Perm()), Links: 1,
		Size: size, BlockSize: 4096, Blocks: (size + 511) / 512,
		Accessed: modified, Modified: modified, Changed: modified,
	}
	if data, ok := info.Sys().(*syscall.Win32FileAttributeData); ok {
		found.Accessed = toTime(time.Unix(0, data.LastAccessTime.Nanoseconds()))
		found.Created = toTime(time.Unix(0, data.CreationTime.Nanoseconds()))
	}
	// Pipes and consoles have no identity, and are described without one.
	_ = at.withHandle(follow, 0, func(handle syscall.Handle) error {
		var data syscall.ByHandleFileInformation
		err := syscall.GetFileInformationByHandle(handle, &data)
		if err == nil {
			found.Device, found.Links = uint64(data.VolumeSerialNumber), uint64(data.NumberOfLinks)
			found.Inode = uint64(data.FileIndexHigh)<<32 | uint64(data.FileIndexLow)
		}
		return err
	})
	return found, nil
}

const readAttributes = 0x80

var setFileInformation = native.Kernel32.NewProc("SetFileInformationByHandle")

func (at place) setMode(mode uint32) error {
	if !at.itself {
		return at.explain(os.Chmod(at.name(), os.FileMode(mode).Perm()))
	}
	// The name may have gone, or be another file's by now.
	return at.withHandle(true, readAttributes|syscall.FILE_WRITE_ATTRIBUTES, func(handle syscall.Handle) error {
		var now syscall.ByHandleFileInformation
		if err := syscall.GetFileInformationByHandle(handle, &now); err != nil {
			return err
		}
		// This is FILE_BASIC_INFO, in which 0 leaves a field as it is.
		const basicInfo = 0
		info := struct {
			_          [4]int64
			attributes uint32
		}{attributes: now.FileAttributes &^ (syscall.FILE_ATTRIBUTE_READONLY | syscall.FILE_ATTRIBUTE_NORMAL)}
		if mode&0o200 == 0 {
			info.attributes |= syscall.FILE_ATTRIBUTE_READONLY
		} else if info.attributes == 0 {
			info.attributes = syscall.FILE_ATTRIBUTE_NORMAL
		}
		return native.Bool(setFileInformation, uintptr(handle), basicInfo, uintptr(unsafe.Pointer(&info)), unsafe.Sizeof(info))
	})
}

func (at place) setOwner(follow bool, user, group int) error { return errno.ENOSYS }

func (at place) setTimes(follow bool, accessed, modified time.Time) error {
	return at.withHandle(follow, syscall.FILE_WRITE_ATTRIBUTES, func(handle syscall.Handle) error {
		a, m := syscall.NsecToFiletime(accessed.UnixNano()), syscall.NsecToFiletime(modified.UnixNano())
		return syscall.SetFileTime(handle, nil, &a, &m)
	})
}

func (at place) makeDirectory(mode uint32) error {
	err := os.Mkdir(at.name(), os.FileMode(mode).Perm())
	if err != nil && at.kind(false) != 0 { // for a drive's root, Windows denies access
		return errno.EEXIST
	}
	return at.explain(err)
}

func (at place) makePipe(uint32) error { return errno.ENOSYS }

// mask is the umask. Windows has none, so open applies it.
var mask atomic.Uint32

func setMask(to int) (old int) { return int(mask.Swap(uint32(to))) }

// access goes by the mode, and so knows nothing of access control lists.
func (at place) access(mode uint32, flags int) error {
	const write, ownerWrite, accessNoFollow = 2, 0o200, 0x100
	found, err := at.stat(flags&accessNoFollow == 0)
	if err == nil && mode&write != 0 && found.Mode&ownerWrite == 0 && found.Mode&^modePermissions != modeDirectory {
		return errno.EACCES
	}
	return err
}

func workingDirectory() (string, error) { return forRust(os.Getwd()) }

func absolute(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path)
}
