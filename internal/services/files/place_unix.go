//go:build (linux || darwin || freebsd) && (amd64 || arm64)

package files

import (
	"os"
	"path/filepath"
	"syscall"

	"github.com/rustgo/rustgo/internal/services/kernel"
	"github.com/rustgo/rustgo/internal/services/native"
)

// plainStat leaves the times, whose fields each system names in its own way, in s.
func (at place) plainStat(follow bool, s *syscall.Stat_t) (kernel.Attributes, error) {
	err := native.Uninterrupted(func() error {
		switch {
		case at.itself:
			return at.from.with(func(fd int) error { return syscall.Fstat(fd, s) })
		case follow:
			return syscall.Stat(at.name(), s)
		}
		return syscall.Lstat(at.name(), s)
	})
	return kernel.Attributes{
		Device: uint64(s.Dev), Inode: uint64(s.Ino), Mode: uint64(s.Mode), Links: uint64(s.Nlink),
		User: uint64(s.Uid), Group: uint64(s.Gid), SpecialDevice: uint64(s.Rdev),
		Size: uint64(s.Size), BlockSize: uint64(s.Blksize), Blocks: uint64(s.Blocks),
	}, err
}

func fromSystem(t syscall.Timespec) kernel.Time {
	return kernel.Time{Seconds: int64(t.Sec), Nanoseconds: int64(t.Nsec)}
}

func (at place) setMode(mode uint32) error {
	if at.itself {
		return at.from.with(func(fd int) error { return syscall.Fchmod(fd, mode) })
	}
	return native.Uninterrupted(func() error { return syscall.Chmod(at.name(), mode) })
}

func (at place) setOwner(follow bool, user, group int) error {
	switch {
	case at.itself:
		return at.from.os.Chown(user, group)
	case follow:
		return os.Chown(at.name(), user, group)
	}
	return os.Lchown(at.name(), user, group)
}

func (at place) makeDirectory(mode uint32) error {
	return native.Uninterrupted(func() error { return syscall.Mkdir(at.name(), mode) })
}

func (at place) makePipe(mode uint32) error {
	return native.Uninterrupted(func() error { return syscall.Mkfifo(at.name(), mode) })
}

func setMask(mask int) (old int) { return syscall.Umask(mask) }

func (at place) statfs() (s syscall.Statfs_t, err error) {
	if at.itself {
		err = at.from.with(func(fd int) error { return syscall.Fstatfs(fd, &s) })
	} else {
		err = native.Uninterrupted(func() error { return syscall.Statfs(at.name(), &s) })
	}
	return s, err
}

// rename is not os.Rename, which never replaces a directory.
func (at place) rename(to place) error {
	return native.Uninterrupted(func() error { return syscall.Rename(at.name(), to.name()) })
}

func unlink(path string) error { return os.Remove(path) }

// names needs no lock on Unix, where every rename is one step.
var names noLock

type noLock struct{}

func (noLock) RLock()   {}
func (noLock) RUnlock() {}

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
