package services

import (
	"encoding/binary"
	"unsafe"

	"golang.org/x/sys/unix"
)

// statAt describes fd itself when path is empty. Only statx knows when a file was created.
func statAt(fd int, path string, flags int) (attributes, error) {
	var s unix.Statx_t
	err := unix.Statx(fd, path, flags|unix.AT_EMPTY_PATH, unix.STATX_BASIC_STATS|unix.STATX_BTIME, &s)
	if err == unix.ENOSYS || err == unix.EPERM { // an old kernel, or a sandbox
		return plainStat(fd, path, flags, new(unix.Stat_t))
	}
	if s.Mask&unix.STATX_BTIME == 0 {
		s.Btime = unix.StatxTimestamp{}
	}
	convert := func(t unix.StatxTimestamp) timespec { return timespec{t.Sec, int64(t.Nsec)} }
	return attributes{
		device: unix.Mkdev(s.Dev_major, s.Dev_minor), inode: s.Ino, mode: uint64(s.Mode), links: uint64(s.Nlink),
		user: uint64(s.Uid), group: uint64(s.Gid), specialDevice: unix.Mkdev(s.Rdev_major, s.Rdev_minor),
		size: s.Size, blockSize: uint64(s.Blksize), blocks: s.Blocks,
		accessed: convert(s.Atime), modified: convert(s.Mtime), changed: convert(s.Ctime), created: convert(s.Btime),
	}, err
}

// futimens is utimensat with a null path, which x/sys has no way to pass.
func futimens(fd int, times *[2]unix.Timespec) error {
	if _, _, err := unix.Syscall6(unix.SYS_UTIMENSAT, uintptr(fd), 0, uintptr(unsafe.Pointer(times)), 0, 0, 0); err != 0 {
		return err
	}
	return nil
}

// list returns some more of a directory's entries, or none at its end. It reads
// the kernel's records, since os.File drops their inode numbers.
func (f *file) list() (entries []entry, err error) {
	buffer, n := make([]byte, 8192), 0
	err = place{from: f}.with(func(fd int) (err error) {
		n, err = unix.Getdents(fd, buffer)
		return err
	})
	for records := buffer[:max(n, 0)]; len(records) > 0; {
		length := binary.NativeEndian.Uint16(records[16:])
		name := unix.ByteSliceToString(records[19:length])
		entries = append(entries, entry{name, binary.NativeEndian.Uint64(records), records[18]})
		records = records[length:]
	}
	return entries, err
}
