//go:build (linux || darwin || freebsd) && (amd64 || arm64)

package mapping

import (
	"runtime"
	"syscall"

	"github.com/rustgo/rustgo/internal/services/errno"
	"github.com/rustgo/rustgo/internal/services/native"
)

// An allocation is empty: the system frees any page by itself. Every system numbers
// protections, and the flags for sharing and a fixed address, as Linux does.
type allocation struct{}

func systemFlags(flags int) (int, error) {
	const portable = mapShared | mapPrivate | mapFixed
	switch {
	case runtime.GOOS == "linux":
		return flags, nil
	case flags&^(portable|mapAnonymous|mapHints) != 0:
		return 0, errno.EINVAL
	case flags&mapShared != 0:
		flags &^= mapPrivate // both are MAP_SHARED_VALIDATE
	}
	if flags&mapAnonymous != 0 {
		return flags&portable | syscall.MAP_ANON, nil
	}
	return flags & portable, nil
}

func create(r *request) (span, error) {
	flags, err := systemFlags(r.flags)
	if err != nil {
		return span{}, err
	}
	fd, offset := r.file.Native, r.offset
	if r.flags&mapAnonymous != 0 {
		fd, offset = ^uintptr(0), 0
	}
	start, err := native.Long(native.Mmap, r.start, r.size(), uintptr(r.protection), uintptr(flags), fd, uintptr(offset))
	if err != nil {
		return span{}, err
	}
	made := span{pages{start, start + r.size()}, r.protection, r.region()}
	made.origin = start
	return made, nil
}

func replace(r *request, _ []span) ([]span, error) {
	made, err := create(r)
	if err != nil {
		return nil, err
	}
	return []span{made}, nil
}

func (p pages) call(function uintptr, how int) error {
	_, err := native.Int(function, p.start, p.size(), uintptr(how))
	return err
}

func (s span) release() error { return s.call(native.Munmap, 0) }

func (s span) protect(protection int) error { return s.call(native.Mprotect, protection) }

// protectOther is for pages of the heap.
func protectOther(p pages, protection int) error { return p.call(native.Mprotect, protection) }

func flush(p pages, flags int) error {
	system := syscall.MS_ASYNC
	if flags&syncNow != 0 {
		system = syscall.MS_SYNC
	}
	// Mappings and files share one cache, so on Linux too there is nothing to invalidate.
	return p.call(native.Msync, system)
}

func lockPages(p pages, lock bool) error {
	if lock {
		return p.call(native.Mlock, 0)
	}
	return p.call(native.Munlock, 0)
}
