//go:build amd64 || arm64

package mapping

import (
	"syscall"
	"unsafe"

	"github.com/rustgo/rustgo/internal/services/errno"
	"github.com/rustgo/rustgo/internal/services/native"
)

var (
	virtualAlloc   = native.Kernel32.NewProc("VirtualAlloc")
	virtualFree    = native.Kernel32.NewProc("VirtualFree")
	virtualProtect = native.Kernel32.NewProc("VirtualProtect")
)

const (
	memCommit   = 0x1000
	memReserve  = 0x2000
	memDecommit = 0x4000
	memRelease  = 0x8000

	pageNoAccess = 1

	// granule is what the offset of a view must be a multiple of.
	granule = 64 << 10
)

// An allocation is a view of a file, or else reserved addresses. Windows frees either only as a
// whole, so pages that are unmapped sooner just become inaccessible.
type allocation struct {
	base uintptr
	// left is how many of the region's bytes are still mapped.
	left uintptr
	view bool
	// readOnly means that the view can never be written.
	readOnly bool
	// writer is a handle of the file, if the view can change it, and else 0.
	writer syscall.Handle
	id     native.FileID
}

func checkFlags(flags int) error {
	if flags&^(mapShared|mapPrivate|mapFixed|mapAnonymous|mapHints) != 0 {
		return errno.EINVAL
	}
	return nil
}

func create(r *request) (span, error) {
	made := span{protection: r.protection, region: r.region()}
	err := checkFlags(r.flags)
	switch {
	case err != nil:
	case made.anonymous:
		err = made.reserve(r.size())
	default:
		err = made.mapFile(r)
	}
	if err != nil {
		return span{}, err
	}
	made.pages, made.left = pages{made.origin, made.origin + r.size()}, r.size()
	if !made.anonymous && !made.view {
		return made, nil
	}
	if err := made.protect(r.protection); err != nil {
		_ = made.release() // the first error says more
		return span{}, err
	}
	return made, nil
}

func (g *region) reserve(size uintptr) error {
	if g.base, _, _ = virtualAlloc.Call(0, size, memReserve, pageNoAccess); g.base == 0 {
		return errno.ENOMEM
	}
	g.origin = g.base
	return nil
}

// mapFile gives the view all the access that mprotect may later ask for.
func (g *region) mapFile(r *request) (err error) {
	g.readOnly = g.shared && !r.file.Writable
	if !r.file.Readable || g.readOnly && r.protection&protectWrite != 0 {
		return errno.EACCES
	}
	var size int64
	if g.id, size, err = native.Describe(r.file.Native); err != nil {
		return err
	}
	var section, access uint32 = syscall.PAGE_WRITECOPY, syscall.FILE_MAP_COPY
	if g.readOnly {
		section, access = syscall.PAGE_READONLY, syscall.FILE_MAP_READ
	} else if g.shared {
		section, access = syscall.PAGE_READWRITE, syscall.FILE_MAP_WRITE
	}

	// A view cannot reach beyond the page in which its file ends.
	end, page := r.offset+int64(r.length), int64(pageSize)
	switch {
	case end < r.offset:
		return errno.EOVERFLOW
	case r.offset >= size && r.length == 1:
		// This is how memmap2 maps nothing. The page faults, as it would on Linux.
		return g.reserve(pageSize)
	case end <= (size+page-1)&^(page-1):
		end = min(r.offset+int64(r.size()), size)
	case section != syscall.PAGE_READWRITE:
		return errno.ENXIO
	}

	// This lengthens a file that is shorter than end.
	file := syscall.Handle(r.file.Native)
	handle, err := syscall.CreateFileMapping(file, nil, section, uint32(end>>32), uint32(end), nil)
	if err != nil {
		return err
	}
	defer syscall.CloseHandle(handle)
	first := r.offset &^ (granule - 1)
	if g.base, err = syscall.MapViewOfFile(handle, access, uint32(first>>32), uint32(first), uintptr(end-first)); err != nil {
		return err
	}
	g.view, g.origin = true, g.base+uintptr(r.offset-first)
	if section == syscall.PAGE_READWRITE {
		self, _ := syscall.GetCurrentProcess()
		if err = syscall.DuplicateHandle(self, file, self, &g.writer, 0, false, syscall.DUPLICATE_SAME_ACCESS); err != nil {
			_ = syscall.UnmapViewOfFile(g.base) // the first error says more
		}
	}
	return err
}

// replace can only renew private anonymous pages: nothing else fits inside an allocation.
func replace(r *request, old []span) (made []span, err error) {
	if err := checkFlags(r.flags); err != nil {
		return nil, err
	}
	for _, s := range old {
		if !s.anonymous || s.shared || r.flags&(mapAnonymous|mapShared) != mapAnonymous {
			return nil, errno.EOPNOTSUPP
		}
	}
	for _, s := range old {
		s.protection = r.protection
		if err := s.zero(); err != nil {
			return made, err
		}
		made = append(made, s)
	}
	return made, nil
}

func (s span) release() (err error) {
	switch last := s.left == s.size(); {
	case last && s.view:
		if err = syscall.UnmapViewOfFile(s.base); err == nil && s.writer != 0 {
			syscall.CloseHandle(s.writer)
		}
	case last:
		err = native.Bool(virtualFree, s.base, 0, memRelease)
	case s.view:
		err = s.protect(0)
	default:
		err = s.decommit()
	}
	if err == nil {
		s.left -= s.size()
	}
	return err
}

func (s span) decommit() error { return native.Bool(virtualFree, s.start, s.size(), memDecommit) }

func (s span) zero() error {
	if err := s.decommit(); err != nil || s.protection == 0 {
		return err
	}
	return s.commit(s.protection)
}

func (s span) commit(protection int) error {
	if address, _, _ := virtualAlloc.Call(s.start, s.size(), memCommit, systemProtection(protection)); address == 0 {
		return errno.ENOMEM
	}
	return nil
}

func systemProtection(protection int) uintptr {
	switch {
	case protection&protectWrite != 0:
		return syscall.PAGE_READWRITE
	case protection != 0:
		return syscall.PAGE_READONLY
	}
	return pageNoAccess
}

func (s span) protect(protection int) error {
	system := systemProtection(protection)
	switch {
	case s.readOnly && protection&protectWrite != 0:
		return errno.EACCES
	case s.view && !s.shared && protection&protectWrite != 0:
		system = syscall.PAGE_WRITECOPY
	case s.view:
	case !s.anonymous:
		return nil // it stands for no part of its file
	case protection == 0 && s.protection == 0:
		return nil // addresses that are only reserved cost no memory
	default:
		if err := s.commit(protection); err != nil {
			return err
		}
	}
	return s.setProtection(system)
}

func (p pages) setProtection(system uintptr) error {
	return native.Bool(virtualProtect, p.start, p.size(), system, uintptr(unsafe.Pointer(new(uint32))))
}

// protectOther is for pages of the heap.
func protectOther(p pages, protection int) error {
	return p.setProtection(systemProtection(protection))
}

// hint does nothing: Windows reads ahead as it sees fit.
func hint(pages, int) error { return nil }

func flush(p pages, flags int) error {
	mapped.Lock()
	spans, whole := mapped.within(p)
	mapped.Unlock()
	if !whole {
		return errno.ENOMEM
	}
	for _, s := range spans {
		if s.writer == 0 {
			continue
		}
		err := syscall.FlushViewOfFile(s.start, s.size())
		if err == nil && flags&syncNow != 0 {
			err = syscall.FlushFileBuffers(s.writer)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// FlushViews starts to write what mappings have changed in a file. Linux's fsync includes that,
// and FlushFileBuffers does not.
func FlushViews(file uintptr) error {
	id, _, err := native.Describe(file)
	if err != nil {
		return err
	}
	mapped.Lock()
	defer mapped.Unlock()
	for _, s := range mapped.spans {
		if s.writer != 0 && s.id == id {
			if err := syscall.FlushViewOfFile(s.start, s.size()); err != nil {
				return err
			}
		}
	}
	return nil
}

func lockPages(p pages, lock bool) error {
	const notLocked = syscall.Errno(158)
	if lock {
		if syscall.VirtualLock(p.start, p.size()) != nil {
			return errno.ENOMEM
		}
	} else if err := syscall.VirtualUnlock(p.start, p.size()); err != notLocked {
		return err
	}
	return nil
}
