//go:build (linux || darwin || freebsd || windows) && (amd64 || arm64)

// Package mapping provides mmap and its family. No mapping is ever executable.
package mapping

import (
	"os"
	"strconv"

	"github.com/rustgo/rustgo/internal/numbers"
	"github.com/rustgo/rustgo/internal/services/errno"
	"github.com/rustgo/rustgo/internal/services/kernel"
	"github.com/rustgo/rustgo/internal/stack"
)

// Linux's protections and flags.
const (
	protectRead    = 1
	protectWrite   = 2
	protectExecute = 4

	mapShared    = 0x1
	mapPrivate   = 0x2
	mapFixed     = 0x10
	mapAnonymous = 0x20
	// mapHints are MAP_NORESERVE, MAP_POPULATE, MAP_NONBLOCK and MAP_STACK, and the two flags
	// that Linux ignores. A system without them behaves the same, at another speed.
	mapHints = 0x4000 | 0x8000 | 0x1_0000 | 0x2_0000 | 0x800 | 0x1000

	syncLater      = 1
	syncInvalidate = 2
	syncNow        = 4
)

var pageSize = uintptr(os.Getpagesize())

// A request is mmap's arguments.
type request struct {
	// length is what the caller asked for, and pages covers that.
	length uintptr
	pages
	protection, flags int
	offset            int64
	file              kernel.Backing
}

func (r *request) region() *region {
	return &region{anonymous: r.flags&mapAnonymous != 0, shared: r.flags&mapShared != 0, name: r.file.Name, offset: r.offset}
}

func init() {
	kernel.Provide(numbers.ServiceMap, mapMemory)
	providePages(numbers.ServiceUnmap, unmap)
	providePages(numbers.ServiceProtect, protect)
	providePages(numbers.ServiceSyncMapping, syncPages)
	providePages(numbers.ServiceAdvise, advise)
	providePages(numbers.ServiceLockPages, func(p pages, lock int) error { return lockPages(p, lock != 0) })
	stack.ExplainAddress = explain
}

// pagesOf returns the first two arguments: the address of a page, and a length.
func pagesOf(c kernel.Call) (pages, error) {
	start, length := uintptr(c.Words[0]), uintptr(c.Words[1])
	p := pages{start, (start + length + pageSize - 1) &^ (pageSize - 1)}
	switch {
	case start%pageSize != 0:
		return p, errno.EINVAL
	case p.end < start || p.size() < length:
		return p, errno.ENOMEM
	}
	return p, nil
}

func providePages(number int, serve func(p pages, how int) error) {
	kernel.Provide(number, func(c kernel.Call) (int64, error) {
		p, err := pagesOf(c)
		if err != nil {
			return 0, err
		}
		return 0, serve(p, c.Int(2))
	})
}

func checkProtection(protection int) error {
	switch {
	case protection&protectExecute != 0:
		return errno.EACCES
	case protection&^(protectRead|protectWrite) != 0:
		return errno.EINVAL
	}
	return nil
}

func mapMemory(c kernel.Call) (address int64, err error) {
	r := request{length: uintptr(c.Words[1]), protection: c.Int(2), flags: c.Int(3), offset: c.Long(5)}
	if r.flags&(mapFixed|mapFixedIfFree) == 0 {
		c.Words[0] = 0 // only a hint, which might be where Go's heap means to grow
	}
	if r.pages, err = pagesOf(c); err != nil {
		return 0, err
	}
	if r.length == 0 || r.flags&(mapShared|mapPrivate) == 0 || r.offset < 0 || uintptr(r.offset)%pageSize != 0 {
		return 0, errno.EINVAL
	}
	if err := checkProtection(r.protection); err != nil {
		return 0, err
	}
	if r.flags&mapAnonymous == 0 {
		open, err := kernel.Acquire(c.Int(4))
		if err != nil {
			return 0, err
		}
		defer open.Release()
		if r.file, err = open.Backing(); err != nil {
			return 0, err
		}
	}
	if r.flags&mapFixed != 0 {
		return int64(r.start), mapOver(&r)
	}
	made, err := create(&r)
	if err != nil {
		return 0, err
	}
	mapped.Lock()
	defer mapped.Unlock()
	mapped.put(made)
	return int64(made.start), nil
}

// mapOver replaces only pages that mmap gave. Any others may be Go's, even if Rust has just freed them.
func mapOver(r *request) error {
	mapped.Lock()
	defer mapped.Unlock()
	old, whole := mapped.within(r.pages)
	if !whole {
		return errno.EINVAL
	}
	made, err := replace(r, old)
	for _, s := range made {
		mapped.put(s)
	}
	return err
}

// unmap skips pages that mmap did not give, as Linux skips those that are not mapped.
func unmap(p pages, _ int) error {
	if p.size() == 0 {
		return errno.EINVAL
	}
	mapped.Lock()
	defer mapped.Unlock()
	spans, _ := mapped.within(p)
	for _, s := range spans {
		if err := s.release(); err != nil {
			return err
		}
		mapped.remove(s.pages)
	}
	return nil
}

func protect(p pages, protection int) error {
	if err := checkProtection(protection); err != nil || p.size() == 0 {
		return err
	}
	mapped.Lock()
	defer mapped.Unlock()
	spans, whole := mapped.within(p)
	if len(spans) == 0 {
		return protectOther(p, protection)
	} else if !whole {
		return errno.ENOMEM
	}
	for _, s := range spans {
		if err := s.protect(protection); err != nil {
			return err
		}
		s.protection = protection
		mapped.put(s)
	}
	return nil
}

func syncPages(p pages, flags int) error {
	switch {
	case flags&^(syncLater|syncInvalidate|syncNow) != 0 || flags&(syncLater|syncNow) == syncLater|syncNow:
		return errno.EINVAL
	case p.size() == 0:
		return nil // FreeBSD would take it for the whole mapping
	}
	return flush(p, flags)
}

// explain names the file behind an address at which Rust has faulted.
func explain(address uintptr) string {
	mapped.Lock()
	defer mapped.Unlock()
	spans, _ := mapped.within(pages{address, address + 1})
	if len(spans) == 0 || spans[0].anonymous {
		return ""
	}
	s := spans[0]
	text := "\nThat address is byte " + strconv.FormatInt(s.offset+int64(address-s.origin), 10) + " of the mapped file " + s.name + ". "
	const gone = "is shorter than that, or its disk has failed or is full. Do not truncate a file while it is mapped."
	switch s.protection {
	case 0:
		return text + "Its mapping allows no access."
	case protectRead:
		return text + "Either this was a write, which its mapping forbids, or the file " + gone
	}
	return text + "The file " + gone
}
