//go:build (linux || darwin || freebsd) && (amd64 || arm64)

package services

import (
	"os"
	"path/filepath"
	"runtime"
	"syscall"
	"unsafe"
)

func translate(native syscall.Errno) (errno, bool) {
	if runtime.GOOS == "linux" {
		return errno(native), true
	}
	return translatePOSIX(native)
}

// uninterrupted repeats a call that one of the runtime's signals cut short.
func uninterrupted(call func() error) error {
	for {
		if err := call(); err != syscall.EINTR {
			return err
		}
	}
}

// with runs call with the system's descriptor.
func (f *file) with(call func(fd int) error) error {
	return f.control(func(fd uintptr) error {
		return uninterrupted(func() error { return call(int(fd)) })
	})
}

func (at place) open(flags int, mode uint32) (*os.File, error) {
	native := syscall.O_CLOEXEC
	for _, pair := range [...][2]int{
		{openWrite, syscall.O_WRONLY}, {openReadWrite, syscall.O_RDWR}, {openCreate, syscall.O_CREAT},
		{openExclusive, syscall.O_EXCL}, {openTruncate, syscall.O_TRUNC}, {openAppend, syscall.O_APPEND},
		{openNonBlock, syscall.O_NONBLOCK}, {openSync, syscall.O_SYNC}, {openDirectory, syscall.O_DIRECTORY},
		{openNoFollow, syscall.O_NOFOLLOW},
	} {
		if flags&pair[0] != 0 {
			native |= pair[1]
		}
	}
	name, fd := at.name(), 0
	err := uninterrupted(func() (err error) {
		fd, err = syscall.Open(name, native, mode)
		return err
	})
	if err == syscall.EMLINK && flags&openNoFollow != 0 { // FreeBSD's word for it
		return nil, errLoop
	} else if err != nil {
		return nil, err
	}
	// Paths from a directory must outlast a change of the working one.
	if flags&openDirectory != 0 && !filepath.IsAbs(name) {
		if directory, err := workingDirectory(); err == nil {
			name = directory + "/" + name
		}
	}
	return os.NewFile(uintptr(fd), name), nil
}

// plainStat leaves the times, whose fields each system names in its own way, in s.
func (at place) plainStat(follow bool, s *syscall.Stat_t) (attributes, error) {
	err := uninterrupted(func() error {
		switch {
		case at.itself:
			return at.from.with(func(fd int) error { return syscall.Fstat(fd, s) })
		case follow:
			return syscall.Stat(at.name(), s)
		}
		return syscall.Lstat(at.name(), s)
	})
	return attributes{
		device: uint64(s.Dev), inode: uint64(s.Ino), mode: uint64(s.Mode), links: uint64(s.Nlink),
		user: uint64(s.Uid), group: uint64(s.Gid), specialDevice: uint64(s.Rdev),
		size: uint64(s.Size), blockSize: uint64(s.Blksize), blocks: uint64(s.Blocks),
	}, err
}

func fromSystem(t syscall.Timespec) timespec { return timespec{int64(t.Sec), int64(t.Nsec)} }

func (at place) setMode(mode uint32) error {
	if at.itself {
		return at.from.with(func(fd int) error { return syscall.Fchmod(fd, mode) })
	}
	return uninterrupted(func() error { return syscall.Chmod(at.name(), mode) })
}

func (at place) setOwner(follow bool, user, group int) error {
	switch {
	case at.itself:
		return at.from.Chown(user, group)
	case follow:
		return os.Chown(at.name(), user, group)
	}
	return os.Lchown(at.name(), user, group)
}

func (at place) makeDirectory(mode uint32) error {
	return uninterrupted(func() error { return syscall.Mkdir(at.name(), mode) })
}

// rename is not os.Rename, which never replaces a directory.
func (at place) rename(to place) error {
	return uninterrupted(func() error { return syscall.Rename(at.name(), to.name()) })
}

// explain has nothing to add to a Unix error.
func (at place) explain(err error) error { return err }

// workingDirectory holds no link, unlike the $PWD that os.Getwd may return.
func workingDirectory() (string, error) { return syscall.Getwd() }

func absolute(path string) (string, error) {
	if filepath.IsAbs(path) {
		return path, nil
	}
	directory, err := workingDirectory()
	return filepath.Join(directory, path), err
}

// lock relies on flock's operations having the same numbers on every system.
func (f *file) lock(operation int) error {
	return f.with(func(fd int) error { return syscall.Flock(fd, operation) })
}

func (f *file) terminal() error {
	return f.with(func(fd int) error {
		var size [4]uint16
		if _, _, err := syscall.Syscall(syscall.SYS_IOCTL, uintptr(fd), syscall.TIOCGWINSZ, uintptr(unsafe.Pointer(&size))); err != 0 {
			return errNotTerminal
		}
		return nil
	})
}
