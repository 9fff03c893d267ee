//go:build (linux || darwin || freebsd || windows) && (amd64 || arm64)

package files

import (
	"errors"
	"os"
	"runtime"
	"strings"
	"syscall"

	"github.com/rustgo/rustgo/internal/services/errno"
)

// Go has no openat or unlinkat, so a path from a directory is joined to that
// directory's own. But remove_dir_all counts on them to stay inside its tree
// while somebody swaps a part of it for a link. So what it opens and removes
// also goes through an os.Root, which is tied to the directory itself.

// anchored reports whether at is a name in an open directory.
func (at place) anchored() bool {
	return at.from != nil && !at.itself && at.path != ".." && !strings.ContainsAny(at.path, "/"+string(os.PathSeparator))
}

// root returns a Root for the directory f.
func (f *file) root() (*os.Root, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.opened != nil {
		return f.opened, nil
	}
	root, err := os.OpenRoot(f.os.Name())
	if err != nil {
		return nil, err
	}
	if err := holds(root, ".", f.os); err != nil {
		root.Close()
		return nil, err
	}
	f.opened = root
	return root, nil
}

// holds fails unless f is the entry name in root.
func holds(root *os.Root, name string, f *os.File) error {
	want, err := root.Lstat(name)
	if err != nil {
		return err
	}
	got, err := f.Stat()
	if err == nil && !os.SameFile(got, want) {
		return errno.ESTALE
	}
	return err
}

// confirm fails if opening at, without following a link, led elsewhere.
func (at place) confirm(opened *os.File) error {
	root, err := at.from.root()
	if err != nil {
		return err
	}
	return holds(root, at.path, opened)
}

func (at place) remove(directory bool) error {
	byName := unlink
	if directory {
		byName = os.Remove
	}
	// Go removes either kind.
	switch kind := at.kind(false); {
	case kind == modeDirectory && !directory:
		return errno.EISDIR
	case kind != 0 && kind != modeDirectory && directory:
		return errno.ENOTDIR
	case !at.anchored():
		return at.explain(byName(at.name()))
	}
	root, err := at.from.root()
	if err != nil {
		return err
	}
	// Some of Windows' file systems, and Wine, lack the call that Root uses.
	const invalidFunction = syscall.Errno(1)
	if err = root.Remove(at.path); runtime.GOOS == "windows" && errors.Is(err, invalidFunction) {
		return byName(at.name())
	}
	return err
}
