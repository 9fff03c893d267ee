//go:build (linux || darwin || freebsd || windows) && (amd64 || arm64)

package services

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"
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

// place returns arguments i and i+1.
func (a *args) place(i int) (at place, err error) {
	const workingDirectory = -100
	if at.itself = a[i+1] == 0; !at.itself {
		if at.path = a.path(i + 1); at.path == "" {
			return at, errNoEntry
		}
	}
	if a.int(i) != workingDirectory {
		at.from, err = descriptors.find(a.int(i))
	} else if at.itself {
		at = place{path: "."}
	}
	return at, err
}

// path returns argument i. The image's Path takes C:/b for a relative path, and
// so joins it to another as C:/a/C:/b. On Windows, the last drive starts it anew.
func (a *args) path(i int) string {
	path := a.text(i)
	for at := len(path) - 3; at > 0 && runtime.GOOS == "windows"; at-- {
		if path[at-1] == '/' && path[at+1] == ':' && os.IsPathSeparator(path[at+2]) && strings.Trim(path[:at], `/\?.`) != "" {
			return path[at:]
		}
	}
	return path
}

// name is a path from the working directory.
func (at place) name() string {
	switch {
	case at.itself:
		return at.from.Name()
	case at.from == nil || filepath.IsAbs(at.path):
		return at.path
	}
	return at.from.Name() + string(filepath.Separator) + at.path
}

type timespec struct{ seconds, nanoseconds int64 }

func toTimespec(t time.Time) timespec { return timespec{t.Unix(), int64(t.Nanosecond())} }

// attributes has the layout of the OS layer's Attributes.
type attributes struct {
	device, inode, mode, links, user, group, specialDevice, size, blockSize, blocks uint64

	accessed, modified, changed, created timespec
}

// kind returns the top bits of the mode, or 0 if there is no such file.
func (at place) kind(follow bool) uint64 {
	found, err := at.stat(follow)
	if err != nil {
		return 0
	}
	return found.mode &^ modePermissions
}

func (at place) link(to place) error { return at.explain(os.Link(at.name(), to.name())) }

func (at place) symlink(target string) error { return at.explain(os.Symlink(target, at.name())) }

func (at place) readLink() (string, error) {
	if kind := at.kind(false); kind != 0 && kind != modeLink {
		return "", errInvalid
	}
	target, err := os.Readlink(at.name())
	return target, at.explain(err)
}

// setTimes is utimensat.
func setTimes(at place, follow bool, times [2]timespec) error {
	const now, omit = 1<<30 - 1, 1<<30 - 2
	current, err := at.stat(follow)
	if err != nil {
		return err
	}
	for i, old := range [...]timespec{current.accessed, current.modified} {
		switch times[i].nanoseconds {
		case now:
			times[i] = toTimespec(time.Now())
		case omit:
			times[i] = old
		}
	}
	return at.setTimes(follow, time.Unix(times[0].seconds, times[0].nanoseconds), time.Unix(times[1].seconds, times[1].nanoseconds))
}

// forRust writes a path with slashes, the only separator that the image's Path knows.
func forRust(path string, err error) (string, error) { return filepath.ToSlash(path), err }

func readLink(a *args) (string, error) {
	at, err := a.place(2)
	if err != nil {
		return "", err
	}
	if at.path == "/proc/self/exe" { // how std::env::current_exe asks
		return forRust(os.Executable())
	}
	return forRust(at.readLink())
}

func realPath(path string) (string, error) {
	// EvalSymlinks reports a loop in words alone.
	if _, err := (place{path: path}).stat(true); err != nil {
		return "", err
	}
	// The links go first: making the path absolute would drop "link/.." unseen.
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return "", err
	}
	return forRust(absolute(path))
}
