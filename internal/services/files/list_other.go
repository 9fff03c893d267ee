//go:build (darwin || freebsd || windows) && (amd64 || arm64)

package files

import (
	"io"
	"io/fs"
	"runtime"
)

// list returns some more of a directory's entries, or none at its end.
func (f *file) list() ([]entry, error) {
	found, err := f.os.ReadDir(128)
	if len(found) == 0 && err != io.EOF {
		return nil, err
	}
	entries := make([]entry, len(found))
	for i, next := range found {
		entries[i] = entry{name: next.Name(), kind: byte(linuxKind(next.Type()) >> 12)}
		// Windows would have to open each file for its number, so it looks only at
		// what may be a junction. A file that has gone keeps the number 0.
		if runtime.GOOS != "windows" || next.Type()&fs.ModeIrregular != 0 {
			if found, err := (place{from: f, path: next.Name()}).stat(false); err == nil {
				entries[i].inode, entries[i].kind = found.Inode, byte(found.Mode>>12)
			}
		}
	}
	return entries, nil
}

// linuxKind returns the top bits of a mode.
func linuxKind(mode fs.FileMode) uint64 {
	switch {
	case mode&fs.ModeSymlink != 0:
		return modeLink
	case mode.IsDir():
		return modeDirectory
	case mode&fs.ModeNamedPipe != 0:
		return modePipe
	case mode&fs.ModeSocket != 0:
		return modeSocket
	case mode&fs.ModeCharDevice != 0:
		return modeCharacter
	case mode&fs.ModeDevice != 0:
		return modeBlock
	}
	return modeRegular
}
