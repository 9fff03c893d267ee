//go:build linux || darwin || freebsd

package services

import (
	"os"
	"path/filepath"
	"runtime"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// Paths go to the system with their directory's descriptor, which is what
// keeps remove_dir_all from following a link that appears under it.

func translate(native syscall.Errno) (errno, bool) {
	if runtime.GOOS == "linux" {
		return errno(native), true
	}
	return translatePOSIX(native)
}

// uninterrupted repeats a call that one of the runtime's signals cut short.
func uninterrupted(call func() error) error {
	for {
		if err := call(); err != unix.EINTR {
			return err
		}
	}
}

// with runs call with the descriptor that the path starts from.
func (at place) with(call func(fd int) error) error {
	if at.from == nil {
		return uninterrupted(func() error { return call(unix.AT_FDCWD) })
	}
	return at.from.control(func(fd uintptr) error {
		return uninterrupted(func() error { return call(int(fd)) })
	})
}

func followFlag(follow bool) int {
	if follow {
		return 0
	}
	return unix.AT_SYMLINK_NOFOLLOW
}

func (at place) open(flags int, mode uint32) (*os.File, error) {
	native := unix.O_CLOEXEC
	for _, pair := range [...][2]int{
		{openWrite, unix.O_WRONLY}, {openReadWrite, unix.O_RDWR}, {openCreate, unix.O_CREAT},
		{openExclusive, unix.O_EXCL}, {openTruncate, unix.O_TRUNC}, {openAppend, unix.O_APPEND},
		{openNonBlock, unix.O_NONBLOCK}, {openSync, unix.O_SYNC}, {openDirectory, unix.O_DIRECTORY},
		{openNoFollow, unix.O_NOFOLLOW},
	} {
		if flags&pair[0] != 0 {
			native |= pair[1]
		}
	}
	var opened int
	err := at.with(func(fd int) (err error) {
		opened, err = unix.Openat(fd, at.path, native, mode)
		return err
	})
	if err == unix.EMLINK && flags&openNoFollow != 0 { // FreeBSD's word for it
		return nil, errLoop
	} else if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(opened), at.name()), nil
}

func (at place) stat(follow bool) (found attributes, err error) {
	err = at.with(func(fd int) (err error) {
		found, err = statAt(fd, at.path, followFlag(follow))
		return err
	})
	return found, err
}

// plainStat describes fd itself when path is empty.
func plainStat(fd int, path string, flags int, s *unix.Stat_t) (found attributes, err error) {
	if path == "" {
		err = unix.Fstat(fd, s)
	} else {
		err = unix.Fstatat(fd, path, s, flags)
	}
	return attributes{
		device: uint64(s.Dev), inode: uint64(s.Ino), mode: uint64(s.Mode), links: uint64(s.Nlink),
		user: uint64(s.Uid), group: uint64(s.Gid), specialDevice: uint64(s.Rdev),
		size: uint64(s.Size), blockSize: uint64(s.Blksize), blocks: uint64(s.Blocks),
		accessed: timespec{int64(s.Atim.Sec), int64(s.Atim.Nsec)},
		modified: timespec{int64(s.Mtim.Sec), int64(s.Mtim.Nsec)},
		changed:  timespec{int64(s.Ctim.Sec), int64(s.Ctim.Nsec)},
	}, err
}

func (at place) setMode(mode uint32) error {
	return at.with(func(fd int) error {
		if at.itself {
			return unix.Fchmod(fd, mode)
		}
		return unix.Fchmodat(fd, at.path, mode, 0)
	})
}

func (at place) setOwner(follow bool, user, group int) error {
	return at.with(func(fd int) error {
		if at.itself {
			return unix.Fchown(fd, user, group)
		}
		return unix.Fchownat(fd, at.path, user, group, followFlag(follow))
	})
}

func (at place) setTimes(follow bool, accessed, modified time.Time) error {
	var times [2]unix.Timespec
	for i, t := range [...]time.Time{accessed, modified} {
		var err error
		if times[i], err = unix.TimeToTimespec(t); err != nil {
			return err
		}
	}
	return at.with(func(fd int) error {
		if at.itself {
			return futimens(fd, &times)
		}
		return unix.UtimesNanoAt(fd, at.path, times[:], followFlag(follow))
	})
}

func (at place) makeDirectory(mode uint32) error {
	return at.with(func(fd int) error { return unix.Mkdirat(fd, at.path, mode) })
}

func (at place) remove(directory bool) error {
	flags := 0
	if directory {
		flags = unix.AT_REMOVEDIR
	}
	err := at.with(func(fd int) error { return unix.Unlinkat(fd, at.path, flags) })
	if err == unix.EPERM && !directory { // what the BSDs say of a directory
		if found, _ := at.stat(false); found.mode&^modePermissions == modeDirectory {
			return errIsDirectory
		}
	}
	return err
}

func (at place) rename(to place) error {
	return at.with(func(old int) error {
		return to.with(func(fd int) error { return unix.Renameat(old, at.path, fd, to.path) })
	})
}

func (at place) link(to place) error {
	return at.with(func(old int) error {
		return to.with(func(fd int) error { return unix.Linkat(old, at.path, fd, to.path, 0) })
	})
}

func (at place) symlink(target string) error {
	return at.with(func(fd int) error { return unix.Symlinkat(target, fd, at.path) })
}

func (at place) readLink() (string, error) {
	for size := 256; ; size *= 2 {
		buffer, n := make([]byte, size), 0
		err := at.with(func(fd int) (err error) {
			n, err = unix.Readlinkat(fd, at.path, buffer)
			return err
		})
		if err != nil || n < size {
			return string(buffer[:max(n, 0)]), err
		}
	}
}

// workingDirectory holds no link, unlike the $PWD that os.Getwd may return.
func workingDirectory() (string, error) { return unix.Getwd() }

func absolute(path string) (string, error) {
	if filepath.IsAbs(path) {
		return path, nil
	}
	directory, err := workingDirectory()
	return filepath.Join(directory, path), err
}

// lock relies on flock's operations having the same numbers on every system.
func (f *file) lock(operation int) error {
	return place{from: f}.with(func(fd int) error { return unix.Flock(fd, operation) })
}

func (f *file) terminal() error {
	return f.control(func(fd uintptr) error {
		_, err := unix.IoctlGetWinsize(int(fd), unix.TIOCGWINSZ)
		return err
	})
}
