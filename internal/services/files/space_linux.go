//go:build amd64 || arm64

package files

import "syscall"

func (at place) volume() (volume, error) {
	s, err := at.statfs()
	return volume{
		kind: uint64(s.Type), blockSize: uint64(s.Bsize), blocks: s.Blocks, freeBlocks: s.Bfree, availableBlocks: s.Bavail,
		files: s.Files, freeFiles: s.Ffree, id: s.Fsid.X__val,
		longestName: uint64(s.Namelen), fragmentSize: uint64(s.Frsize), flags: uint64(s.Flags),
	}, err
}

func (f *file) allocate(mode int, offset, size int64) error {
	return f.with(func(fd int) error { return syscall.Fallocate(fd, uint32(mode), offset, size) })
}
