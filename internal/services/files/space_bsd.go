//go:build (darwin || freebsd) && (amd64 || arm64)

package files

// volume leaves the kind 0, since each system has its own numbers for those.
func (at place) volume() (volume, error) {
	const readOnly = 1 // MNT_RDONLY, and Linux's ST_RDONLY
	s, err := at.statfs()
	// FreeBSD counts below zero once the reserve is in use.
	available, freeFiles := max(int64(s.Bavail), 0), max(int64(s.Ffree), 0)
	return volume{
		blockSize: uint64(s.Bsize), blocks: s.Blocks, freeBlocks: s.Bfree, availableBlocks: uint64(available),
		files: s.Files, freeFiles: uint64(freeFiles), id: s.Fsid.Val,
		longestName: 255, fragmentSize: uint64(s.Bsize), flags: uint64(s.Flags) & readOnly,
	}, err
}
