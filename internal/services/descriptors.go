//go:build (linux || darwin || freebsd || windows) && (amd64 || arm64)

package services

import (
	"os"
	"sync"
)

// firstDescriptor is above any that a kernel gives out, so a real descriptor
// that finds its way into Rust is an error, and never another file.
const firstDescriptor = 1 << 30

// descriptors holds the files of all images.
var descriptors table

type table struct {
	mu    sync.Mutex
	files []*file
	free  []int // indices in files
}

func (t *table) add(f *file) int64 {
	t.mu.Lock()
	defer t.mu.Unlock()
	f.users++
	index := len(t.files)
	if last := len(t.free) - 1; last >= 0 {
		index, t.free = t.free[last], t.free[:last]
		t.files[index] = f
	} else {
		t.files = append(t.files, f)
	}
	return int64(firstDescriptor + index)
}

// find looks the standard streams up each time, since tests and examples replace them.
func (t *table) find(fd int) (*file, error) {
	switch fd {
	case 0:
		return &file{File: os.Stdin, users: 1}, nil
	case 1:
		return &file{File: os.Stdout, flags: openWrite, users: 1}, nil
	case 2:
		return &file{File: os.Stderr, flags: openWrite, users: 1}, nil
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.lookUp(fd)
}

func (t *table) lookUp(fd int) (*file, error) {
	if fd < firstDescriptor || fd-firstDescriptor >= len(t.files) || t.files[fd-firstDescriptor] == nil {
		return nil, errBadFile
	}
	return t.files[fd-firstDescriptor], nil
}

// duplicate shares the file, and so its offset and locks, as dup does.
func (t *table) duplicate(fd int) (int64, error) {
	f, err := t.find(fd)
	if err != nil {
		return 0, err
	}
	return t.add(f), nil
}

// close leaves the standard streams open: they are Go's.
func (t *table) close(fd int) error {
	if 0 <= fd && fd <= 2 {
		return nil
	}
	t.mu.Lock()
	f, err := t.lookUp(fd)
	if err != nil {
		t.mu.Unlock()
		return err
	}
	t.files[fd-firstDescriptor] = nil
	t.free = append(t.free, fd-firstDescriptor)
	f.users--
	last := f.users == 0
	t.mu.Unlock()
	if last {
		return f.close()
	}
	return nil
}
