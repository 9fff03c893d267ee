//go:build amd64 || arm64

package files

import (
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"syscall"
	"unsafe"

	"github.com/rustgo/rustgo/internal/services/errno"
	"github.com/rustgo/rustgo/internal/services/native"
)

// Linux takes the name from a file that is open, and the file lives on without it. Windows does
// so only when asked for "POSIX semantics", which FAT, most network drives and Wine 8 lack. There
// nothing can replace an open file, and a removed one keeps its name until it is closed. But it can
// be renamed, so it gets a spare name for that time.

// names is locked while a replacement takes two steps. Whatever looks up a name holds it for reading.
var names sync.RWMutex

func (at place) rename(to place) error {
	names.RLock()
	err := at.renameAtOnce(to)
	names.RUnlock()
	if err == errNoPOSIX {
		names.Lock()
		err = at.renameInSteps(to)
		names.Unlock()
	}
	return to.explain(at.explain(err))
}

// renameAtOnce returns errNoPOSIX if the target must first be moved out of the way.
func (at place) renameAtOnce(to place) error {
	from, onto := at.kind(false), to.kind(false)
	switch {
	case from == 0 || onto == 0:
	case from == modeDirectory && onto != modeDirectory:
		return errno.ENOTDIR
	case from != modeDirectory && onto == modeDirectory:
		return errno.EISDIR
	case from == modeDirectory:
		old, _ := os.Lstat(at.name())
		if target, _ := os.Lstat(to.name()); !os.SameFile(old, target) {
			return errNoPOSIX
		}
	}
	err := os.Rename(at.name(), to.name())
	if from != modeDirectory && errors.Is(err, syscall.ERROR_ACCESS_DENIED) {
		return renamePOSIX(at.name(), to.name())
	}
	return err
}

// renameInSteps needs the lock on names.
func (at place) renameInSteps(to place) error {
	// Even stat opens a file for a moment. If only such a call was in the way, the lock has waited for it.
	err := os.Rename(at.name(), to.name())
	target, missing := to.stat(false)
	isDirectory := target.Mode&^modePermissions == modeDirectory
	switch {
	case err == nil || missing != nil || isDirectory != (at.kind(false) == modeDirectory):
		return err
	case isDirectory:
		if err := checkEmpty(to.name()); err != nil {
			return err
		}
	case !errors.Is(err, syscall.ERROR_ACCESS_DENIED):
		return err
	case target.Mode&0o200 == 0 && target.Links == 1 && os.Chmod(to.name(), 0o600) == nil:
		// A file that is only protected can still go in one step.
		if os.Rename(at.name(), to.name()) == nil {
			return nil
		}
		_ = os.Chmod(to.name(), 0o400) // it could just be changed
	}

	spare := spareName(filepath.Dir(filepath.Clean(to.name())))
	if os.Rename(to.name(), spare) != nil {
		return err
	}
	if err = os.Rename(at.name(), to.name()); err != nil && moveBack(spare, to.name()) {
		return err
	}
	// The old file has lost its name, whatever these say.
	if isDirectory {
		_ = os.Remove(spare)
	} else if unlink(spare) != nil {
		removeLater(spare)
	}
	return err
}

func checkEmpty(directory string) error {
	opened, err := os.Open(directory)
	if err != nil {
		return err
	}
	defer opened.Close()
	if _, err = opened.Readdirnames(1); err == nil {
		return errno.ENOTEMPTY
	} else if err == io.EOF {
		return nil
	}
	return err
}

// moveBack reports false only if another file has taken the name, which os.Rename would replace.
func moveBack(spare, path string) bool {
	from, _ := syscall.UTF16PtrFromString(spare) // both have just been used
	to, _ := syscall.UTF16PtrFromString(path)
	return !errors.Is(syscall.MoveFile(from, to), os.ErrExist)
}

// unlink removes what is no directory.
func unlink(path string) error {
	const dispositionInfoEx, remove, posixSemantics, ignoreReadOnly = 21, 0x1, 0x2, 0x10
	flags := uint32(remove | posixSemantics | ignoreReadOnly)
	if err := setPOSIX(path, dispositionInfoEx, unsafe.Pointer(&flags), unsafe.Sizeof(flags)); err == nil {
		return nil
	} else if err != errNoPOSIX {
		return os.Remove(path)
	}
	removeLeftovers()
	// A spare name would keep its directory from being removed, so it goes elsewhere if the volume allows.
	for _, directory := range [...]string{os.TempDir(), filepath.Dir(path)} {
		if spare := spareName(directory); os.Rename(path, spare) == nil {
			err := os.Remove(spare)
			if err != nil && !moveBack(spare, path) {
				removeLater(spare)
				return nil
			}
			return err
		}
	}
	return os.Remove(path)
}

// leftovers holds the spare names of files that could not be removed, as some file systems refuse
// while one is mapped.
var leftovers struct {
	sync.Mutex
	paths []string
}

func removeLater(spare string) {
	if path, err := filepath.Abs(spare); err == nil {
		leftovers.Lock()
		defer leftovers.Unlock()
		leftovers.paths = append(leftovers.paths, path)
	}
}

func removeLeftovers() {
	leftovers.Lock()
	defer leftovers.Unlock()
	leftovers.paths = slices.DeleteFunc(leftovers.paths, func(path string) bool {
		err := os.Remove(path)
		return err == nil || errors.Is(err, os.ErrNotExist)
	})
}

func spareName(directory string) string {
	return filepath.Join(directory, ".rustgo-old-"+strconv.FormatUint(rand.Uint64(), 36))
}

func renamePOSIX(from, to string) error {
	const renameInfoEx, replace, posixSemantics, ignoreReadOnly = 22, 0x1, 0x2, 0x40
	to, err := filepath.Abs(to)
	if err != nil {
		return err
	}
	name, err := syscall.UTF16FromString(to)
	if err != nil {
		return err
	}
	// This is FILE_RENAME_INFO, with room for the longest path.
	info := &struct {
		flags     uint32
		directory syscall.Handle
		size      uint32
		name      [1 << 15]uint16
	}{flags: replace | posixSemantics | ignoreReadOnly, size: uint32(2 * (len(name) - 1))}
	if copy(info.name[:], name) < len(name) {
		return errno.ENAMETOOLONG
	}
	return setPOSIX(from, renameInfoEx, unsafe.Pointer(info), unsafe.Offsetof(info.name)+uintptr(2*len(name)))
}

var errNoPOSIX = errors.New("the file system lacks POSIX semantics")

// setPOSIX changes the name of a file, or of a link itself, with SetFileInformationByHandle.
func setPOSIX(path string, class uintptr, info unsafe.Pointer, size uintptr) error {
	const deleteAccess = 0x1_0000
	const invalidFunction, notSupported, invalidParameter, notImplemented syscall.Errno = 1, 50, 87, 120
	handle, err := createFile(path, deleteAccess, syscall.OPEN_EXISTING, syscall.FILE_FLAG_OPEN_REPARSE_POINT)
	if err != nil {
		return err
	}
	defer syscall.CloseHandle(handle)
	switch err := native.Bool(setFileInformation, uintptr(handle), class, uintptr(info), size); err {
	case invalidFunction, notSupported, invalidParameter, notImplemented:
		return errNoPOSIX
	default:
		return err
	}
}
