//go:build amd64 || arm64

package files

import (
	"bytes"
	"encoding/binary"
	"runtime"
	"syscall"
	"time"
	"unsafe"

	"github.com/rustgo/rustgo/internal/services/kernel"
	"github.com/rustgo/rustgo/internal/services/native"
)

// systemCall runs a call that takes a directory and a path. With emptyPath, an
// open file has "" for a path, and otherwise none.
func (at place) systemCall(follow, emptyPath bool, call func(fd uintptr, path *byte, flags uintptr) syscall.Errno) error {
	const workingDirectory, noFollow, allowEmpty = -100, 0x100, 0x1000
	var path *byte
	var flags uintptr
	if !at.itself || emptyPath {
		path = &append([]byte(at.path), 0)[0]
	}
	if at.itself && emptyPath {
		flags = allowEmpty
	} else if !follow {
		flags = noFollow
	}
	run := func(fd int) error {
		if err := call(uintptr(fd), path, flags); err != 0 {
			return err
		}
		return nil
	}
	if at.from == nil {
		return native.Uninterrupted(func() error { return run(workingDirectory) })
	}
	return at.from.with(run)
}

// statx is the kernel's struct.
type statx struct {
	mask, blockSize                      uint32
	_                                    uint64
	links, user, group                   uint32
	mode                                 uint16
	inode, size, blocks, _               uint64
	accessed, created, changed, modified struct {
		seconds        int64
		nanoseconds, _ uint32
	}
	specialDevice, device [2]uint32
	_                     [14]uint64
}

// stat prefers statx, which alone knows when a file was created.
func (at place) stat(follow bool) (kernel.Attributes, error) {
	const basic, creation = 0x7ff, 0x800
	var number uintptr = 332
	if runtime.GOARCH == "arm64" {
		number = 291
	}
	var s statx
	err := at.systemCall(follow, true, func(fd uintptr, path *byte, flags uintptr) syscall.Errno {
		_, _, err := syscall.Syscall6(number, fd, uintptr(unsafe.Pointer(path)), flags, basic|creation, uintptr(unsafe.Pointer(&s)), 0)
		return err
	})
	if err == syscall.ENOSYS || err == syscall.EPERM { // an old kernel, or a sandbox
		var s syscall.Stat_t
		found, err := at.plainStat(follow, &s)
		found.Accessed, found.Modified, found.Changed = fromSystem(s.Atim), fromSystem(s.Mtim), fromSystem(s.Ctim)
		return found, err
	}
	device := func(parts [2]uint32) uint64 {
		major, minor := uint64(parts[0]), uint64(parts[1])
		return major&^0xfff<<32 | major&0xfff<<8 | minor&^0xff<<12 | minor&0xff
	}
	found := kernel.Attributes{
		Device: device(s.device), Inode: s.inode, Mode: uint64(s.mode), Links: uint64(s.links),
		User: uint64(s.user), Group: uint64(s.group), SpecialDevice: device(s.specialDevice),
		Size: s.size, BlockSize: uint64(s.blockSize), Blocks: s.blocks,
		Accessed: kernel.Time{Seconds: s.accessed.seconds, Nanoseconds: int64(s.accessed.nanoseconds)},
		Modified: kernel.Time{Seconds: s.modified.seconds, Nanoseconds: int64(s.modified.nanoseconds)},
		Changed:  kernel.Time{Seconds: s.changed.seconds, Nanoseconds: int64(s.changed.nanoseconds)},
	}
	if s.mask&creation != 0 {
		found.Created = kernel.Time{Seconds: s.created.seconds, Nanoseconds: int64(s.created.nanoseconds)}
	}
	return found, err
}

func (at place) setTimes(follow bool, accessed, modified time.Time) error {
	times := [2]kernel.Time{toTime(accessed), toTime(modified)}
	return at.systemCall(follow, false, func(fd uintptr, path *byte, flags uintptr) syscall.Errno {
		_, _, err := syscall.Syscall6(syscall.SYS_UTIMENSAT, fd, uintptr(unsafe.Pointer(path)), uintptr(unsafe.Pointer(&times)), flags, 0, 0)
		return err
	})
}

// list returns some more of a directory's entries, or none at its end. It reads
// the kernel's records, since os.File drops their inode numbers.
func (f *file) list() (entries []entry, err error) {
	buffer, n := make([]byte, 8192), 0
	err = f.with(func(fd int) (err error) {
		n, err = syscall.Getdents(fd, buffer)
		return err
	})
	for records := buffer[:max(n, 0)]; len(records) > 0; {
		length := binary.NativeEndian.Uint16(records[16:])
		name, _, _ := bytes.Cut(records[19:length], []byte{0})
		entries = append(entries, entry{string(name), binary.NativeEndian.Uint64(records), records[18]})
		records = records[length:]
	}
	return entries, err
}

func (at place) access(mode uint32, flags int) error {
	return native.Uninterrupted(func() error { return syscall.Faccessat(here, at.name(), mode, flags) })
}
