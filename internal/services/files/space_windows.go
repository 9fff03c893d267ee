//go:build amd64 || arm64

package files

import (
	"path/filepath"
	"syscall"
	"unsafe"

	"github.com/rustgo/rustgo/internal/services/errno"
	"github.com/rustgo/rustgo/internal/services/native"
)

var (
	getVolumePathName    = native.Kernel32.NewProc("GetVolumePathNameW")
	getVolumeInformation = native.Kernel32.NewProc("GetVolumeInformationW")
	getDiskFreeSpaceEx   = native.Kernel32.NewProc("GetDiskFreeSpaceExW")
)

// volume counts in blocks of 4 KiB, as stat does. Windows has no count of files.
func (at place) volume() (volume, error) {
	const block, readOnly = 4096, 0x8_0000
	if _, err := at.stat(true); err != nil {
		return volume{}, err
	}
	path, err := filepath.Abs(at.name())
	if err != nil {
		return volume{}, err
	}
	name, err := syscall.UTF16FromString(path)
	if err != nil {
		return volume{}, err
	}
	root := make([]uint16, len(name)+syscall.MAX_PATH)
	var available, total, free uint64
	var serial, longest, flags uint32
	err = native.Bool(getVolumePathName, uintptr(unsafe.Pointer(&name[0])), uintptr(unsafe.Pointer(&root[0])), uintptr(len(root)))
	if err == nil {
		err = native.Bool(getDiskFreeSpaceEx, uintptr(unsafe.Pointer(&root[0])),
			uintptr(unsafe.Pointer(&available)), uintptr(unsafe.Pointer(&total)), uintptr(unsafe.Pointer(&free)))
	}
	if err == nil {
		err = native.Bool(getVolumeInformation, uintptr(unsafe.Pointer(&root[0])), 0, 0,
			uintptr(unsafe.Pointer(&serial)), uintptr(unsafe.Pointer(&longest)), uintptr(unsafe.Pointer(&flags)), 0, 0)
	}
	return volume{
		blockSize: block, blocks: total / block, freeBlocks: free / block, availableBlocks: available / block,
		id: [2]int32{int32(serial)}, longestName: uint64(longest), fragmentSize: block,
		flags: uint64(min(flags&readOnly, 1)), // ST_RDONLY
	}, err
}

// allocate lengthens the file. Windows reserves the space then, unless the file was made sparse.
func (f *file) allocate(mode int, offset, size int64) error {
	if mode != 0 || !f.regular {
		return errno.EOPNOTSUPP
	}
	if _, now, err := native.Describe(f.native); err != nil || now >= offset+size {
		return err
	}
	// Unlike setting the length, this cannot cut off what another writer has just added.
	lengthen := func(handle syscall.Handle) error {
		end := offset + size
		section, err := syscall.CreateFileMapping(handle, nil, syscall.PAGE_READWRITE, uint32(end>>32), uint32(end), nil)
		if err != nil {
			return err
		}
		return syscall.CloseHandle(section)
	}
	if f.readable() {
		return lengthen(syscall.Handle(f.native))
	}
	return f.withWriter(lengthen)
}
