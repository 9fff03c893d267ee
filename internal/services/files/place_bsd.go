//go:build (darwin || freebsd) && (amd64 || arm64)

package files

import (
	"os"
	"syscall"
	"time"

	"github.com/rustgo/rustgo/internal/services/errno"
	"github.com/rustgo/rustgo/internal/services/kernel"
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
