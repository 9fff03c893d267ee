//go:build (linux || darwin || freebsd || windows) && (amd64 || arm64)

package files

import (
	"os"
	"path/filepath"
	"time"

	"github.com/rustgo/rustgo/internal/services/errno"
	"github.com/rustgo/rustgo/internal/services/kernel"
)

// The parts of a file's mode.
const (
	modePermissions = 0o7777
	modePipe        = 0o010000
	modeCharacter   = 0o020000
	modeDirectory   = 0o040000
	modeBlock       = 0o060000
	modeRegular     = 0o100000
	modeLink        = 0o120000
	modeSocket      = 0o140000
)

// A place is a path from a directory, or else an open file itself.
type place struct {
	from   *file // nil for the working directory
	path   string
	itself bool
}

// here stands for the working directory in place of a descriptor.
const here = -100

// placeOf returns arguments i and i+1.
func placeOf(c kernel.Call, i int) (at place, err error) {
	if at.itself = c.Words[i+1] == 0; !at.itself {
		if at.path, err = pathOf(c, i+1); err != nil {
			return at, err
		}
	}
	if c.Int(i) != here {
		at.from, err = fileOf(c.Int(i))
	} else if at.itself {
		at = place{path: "."}
	}
	return at, err
}

// fileOf returns a descriptor's file, which may be closed at any time.
func fileOf(number int) (*file, error) {
	open, err := kernel.Acquire(number)
	if err != nil {
		return nil, err
	}
	defer open.Release()
	if d, ok := open.Descriptor.(interface{ asFile() *file }); ok {
		return d.asFile(), nil
	}
	return nil, errno.ENOSYS
}

// name is a path from the working directory.
func (at place) name() string {
	switch {
	case at.itself:
		return at.from.os.Name()
	case at.from == nil || filepath.IsAbs(at.path):
		return at.path
	}
	return at.from.os.Name() + string(filepath.Separator) + at.path
}

func toTime(t time.Time) kernel.Time {
	return kernel.Time{Seconds: t.Unix(), Nanoseconds: int64(t.Nanosecond())}
}

// kind returns the top bits of the mode, or 0 if there is no such file.
func (at place) kind(follow bool) uint64 {
	found, err := at.stat(follow)
	if err != nil {
		return 0
	}
	return found.Mode &^ modePermissions
}

func (at place) link(to place) error { return at.explain(os.Link(at.name(), to.name())) }

func (at place) symlink(target string) error { return at.explain(os.Symlink(target, at.name())) }

func (at place) readLink() (string, error) {
	if kind := at.kind(false); kind != 0 && kind != modeLink {
		return "", errno.EINVAL
	}
	target, err := os.Readlink(at.name())
	return target, at.explain(err)
}

// setLength is truncate. On Unix it opens nothing, which would drop the process's record locks.
func (at place) setLength(size int64) error {
	switch {
	case size < 0:
		return errno.EINVAL
	case at.kind(true) == modeDirectory:
		return errno.EISDIR
	}
	return at.explain(os.Truncate(at.name(), size))
}

// enter is fchdir.
func (at place) enter() error {
	if at.from == nil {
		return errno.EBADF
	} else if at.kind(true) != modeDirectory {
		return errno.ENOTDIR
	}
	return at.from.os.Chdir()
}

// setTimes is utimensat.
func setTimes(at place, follow bool, times [2]kernel.Time) error {
	const now, omit = 1<<30 - 1, 1<<30 - 2
	current, err := at.stat(follow)
	if err != nil {
		return err
	}
	for i, old := range [...]kernel.Time{current.Accessed, current.Modified} {
		switch times[i].Nanoseconds {
		case now:
			times[i] = toTime(time.Now())
		case omit:
			times[i] = old
		}
	}
	return at.setTimes(follow, time.Unix(times[0].Seconds, times[0].Nanoseconds), time.Unix(times[1].Seconds, times[1].Nanoseconds))
}

// forRust writes a path with slashes, the only separator that the image's Path knows.
func forRust(path string, err error) (string, error) { return filepath.ToSlash(path), err }

func readLink(c kernel.Call) (string, error) {
	if c.Words[3] != 0 && c.Text(3) == "/proc/self/exe" { // how std::env::current_exe asks
		return forRust(os.Executable())
	}
	at, err := placeOf(c, 2)
	if err != nil {
		return "", err
	}
	return forRust(at.readLink())
}

func setDirectory(c kernel.Call) (int64, error) {
	path, err := pathOf(c, 0)
	if err != nil {
		return 0, err
	}
	return 0, os.Chdir(path)
}

func realPath(c kernel.Call) (string, error) {
	path, err := pathOf(c, 2)
	if err != nil {
		return "", err
	}
	// EvalSymlinks reports a loop in words alone.
	if _, err := (place{path: path}).stat(true); err != nil {
		return "", err
	}
	// The links go first: making the path absolute would drop "link/.." unseen.
	path, err = filepath.EvalSymlinks(path)
	if err != nil {
		return "", err
	}
	return forRust(absolute(path))
}
