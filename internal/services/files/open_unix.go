//go:build (linux || darwin || freebsd) && (amd64 || arm64)

package files

import (
	"os"
	"path/filepath"
	"runtime"
	"syscall"

	"github.com/rustgo/rustgo/internal/services/errno"
	"github.com/rustgo/rustgo/internal/services/native"
)

// unavailable stands for a flag that the system lacks.
const unavailable = -1

// openFlags gives the system's flag for each of Linux's. Old images send openSyncData for
// O_SYNC too, so that gets the stronger one.
var openFlags = [...]struct{ linux, system int }{
	{openWrite, syscall.O_WRONLY}, {openReadWrite, syscall.O_RDWR}, {openCreate, syscall.O_CREAT},
	{openExclusive, syscall.O_EXCL}, {openNoTerminal, syscall.O_NOCTTY}, {openTruncate, syscall.O_TRUNC},
	{openAppend, syscall.O_APPEND}, {openNonBlock, syscall.O_NONBLOCK}, {openSyncData, syscall.O_SYNC},
	{openSyncAll, syscall.O_SYNC}, {openDirectory, syscall.O_DIRECTORY}, {openNoFollow, syscall.O_NOFOLLOW},
	{openDirect, systemDirect}, {openNoAccessTime, systemNoAccessTime},
}

func systemFlags(flags int) (system int, err error) {
	for _, pair := range openFlags {
		if flags&pair.linux != 0 && pair.system != unavailable {
			system, flags = system|pair.system, flags&^pair.linux
		}
	}
	if flags != 0 {
		return 0, errno.EINVAL
	}
	return system, nil
}

func (at place) open(flags int, mode uint32) (*file, error) {
	system, err := systemFlags(flags)
	if err != nil {
		return nil, err
	}
	name, fd := at.name(), 0
	err = native.Uninterrupted(func() (err error) {
		fd, err = syscall.Open(name, system|syscall.O_CLOEXEC, mode)
		return err
	})
	if err == syscall.EMLINK && flags&openNoFollow != 0 { // FreeBSD's word for it
		return nil, errno.ELOOP
	} else if err != nil {
		return nil, err
	}
	// Paths from a directory must outlast a change of the working one.
	if flags&openDirectory != 0 && !filepath.IsAbs(name) {
		if directory, err := workingDirectory(); err == nil {
			name = directory + "/" + name
		}
	}
	f := &file{os: os.NewFile(uintptr(fd), name), native: uintptr(fd)}
	if err := f.applyDirect(flags); err != nil {
		f.Close()
		return nil, err
	}
	return f, nil
}

// applyFlags is F_SETFL.
func (f *file) applyFlags(flags int) error {
	system, err := systemFlags(flags)
	if err == nil {
		_, err = native.Int(native.Fcntl, f.native, syscall.F_SETFL, uintptr(system))
	}
	if err != nil {
		return err
	}
	return f.applyDirect(flags)
}

// applyDirect is for macOS, which has a command in place of O_DIRECT.
func (f *file) applyDirect(flags int) (err error) {
	const noCache = 48 // F_NOCACHE
	if direct := flags & openDirect; runtime.GOOS == "darwin" && (direct != 0) != f.has(openDirect) {
		_, err = native.Int(native.Fcntl, f.native, noCache, uintptr(direct/openDirect))
	}
	return err
}
