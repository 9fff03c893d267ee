//go:build (linux || darwin || freebsd || windows) && (amd64 || arm64)

package files

import (
	"github.com/rustgo/rustgo/internal/services/errno"
	"github.com/rustgo/rustgo/internal/services/kernel"
)

// A volume describes a file system. It is Linux's struct statfs.
//
//lint:ignore U1000 not every system fills every field
type volume struct {
	kind, blockSize, blocks, freeBlocks, availableBlocks, files, freeFiles uint64
	id                                                                     [2]int32
	longestName, fragmentSize, flags                                       uint64
	_                                                                      [4]uint64
}

func describeVolume(at place, c kernel.Call) error {
	found, err := at.volume()
	if err == nil {
		kernel.Store(c.Words[2], found)
	}
	return err
}

func (f *file) Allocate(mode int, offset, size int64) error {
	switch {
	case offset < 0 || size <= 0:
		return errno.EINVAL
	case !f.writable():
		return errno.EBADF
	case offset+size < 0:
		return errno.EFBIG
	}
	return f.allocate(mode, offset, size)
}
