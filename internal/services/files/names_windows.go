//go:build amd64 || arm64

package files

import (
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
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
		err = replaceInSteps(at.name(), to.name())
		names.Unlock()
	}
	return to.explain(at.explain(err))
}

func (at place) renameAtOnce(to place) error {
	from, onto := at.kind(false), to.kind(false)
	switch {
	case from == 0 || onto == 0:
	case from == modeDirectory && onto != modeDirectory:
		return errno.ENOTDIR
	case from != modeDirectory && onto == modeDirectory:
		return errno.EISDIR
	case from == modeDirectory:
		// Unix replaces an empty directory.
		old, _ := os.Lstat(at.name())
		if target, _ := os.Lstat(to.name()); !os.SameFile(old, target) {
			if err := to.remove(true); err != nil {
				return err
			}
		}
	}
	err := os.Rename(at.name(), to.name())
	if from != modeDirectory && errors.Is(err, syscall.ERROR_ACCESS_DENIED) {
		return renamePOSIX(at.name(), to.name())
	}
	return err
}

// replaceInSteps needs the lock on names.
func replaceInSteps(from, to string) error {
	// Even stat opens a file for a moment. If only such a call was in the way, the lock has waited for it.
	err := os.Rename(from, to)
	if !errors.Is(err, syscall.ERROR_ACCESS_DENIED) || (place{path: to}).kind(false) == modeDirectory {
		return err
	}
	spare := spareName(filepath.Dir(to))
	if os.Rename(to, spare) != nil {
		return err
	}
	if err := os.Rename(from, to); err != nil {
		_ = os.Rename(spare, to) // the first error says more
		return err
	}
	_ = unlink(spare) // the file is replaced, whatever this says
	return nil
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
	// A spare name would keep its directory from being removed, so it goes elsewhere if the volume allows.
	for _, directory := range [...]string{os.TempDir(), filepath.Dir(path)} {
		if spare := spareName(directory); os.Rename(path, spare) == nil {
			err := os.Remove(spare)
			if err != nil && (place{path: path}).kind(false) == 0 {
				_ = os.Rename(spare, path) // the first error says more
			}
			return err
		}
	}
	return os.Remove(path)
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
