//go:build (darwin || freebsd) && (amd64 || arm64)

package files

import (
	"os"
	"syscall"
	"time"

	"github.com/rustgo/rustgo/internal/services/errno"
	"github.com/rustgo/rustgo/internal/services/kernel"
	"github.com/rustgo/rustgo/internal/services/native"
)

func (at place) stat(follow bool) (kernel.Attributes, error) {
	var s syscall.Stat_t
	found, err := at.plainStat(follow, &s)
	found.Accessed, found.Modified, found.Changed = fromSystem(s.Atimespec), fromSystem(s.Mtimespec), fromSystem(s.Ctimespec)
	if s.Birthtimespec.Sec > 0 {
		found.Created = fromSystem(s.Birthtimespec)
	}
	return found, err
}

// setTimes keeps only microseconds for an open file: Go has nothing finer here.
func (at place) setTimes(follow bool, accessed, modified time.Time) error {
	switch {
	case at.itself:
		times := []syscall.Timeval{syscall.NsecToTimeval(accessed.UnixNano()), syscall.NsecToTimeval(modified.UnixNano())}
		return at.from.with(func(fd int) error { return syscall.Futimes(fd, times) })
	case !follow && at.kind(false) == modeLink:
		return errno.ENOSYS
	}
	return os.Chtimes(at.name(), accessed, modified)
}

// access has no flags in Go here. They matter only to a link, and to a program that has changed its user.
func (at place) access(mode uint32, flags int) error {
	const accessNoFollow, accessEffective = 0x100, 0x200
	switch {
	case flags&accessEffective != 0 && (os.Getuid() != os.Geteuid() || os.Getgid() != os.Getegid()):
		return errno.ENOSYS
	case flags&accessNoFollow != 0 && at.kind(false) == modeLink:
		return nil
	}
	return native.Uninterrupted(func() error { return syscall.Access(at.name(), mode) })
}
