//go:build (linux || darwin || freebsd || windows) && (amd64 || arm64)

package files

import (
	"github.com/rustgo/rustgo/internal/services/errno"
	"github.com/rustgo/rustgo/internal/services/kernel"
)

// The flags of open, as Linux numbers them on amd64. The OS layer refuses all others.
const (
	openWrite        = 0x1
	openReadWrite    = 0x2
	openCreate       = 0x40
	openExclusive    = 0x80
	openNoTerminal   = 0x100
	openTruncate     = 0x200
	openAppend       = 0x400
	openNonBlock     = 0x800
	openSyncData     = 0x1000
	openDirect       = 0x4000
	openDirectory    = 0x1_0000
	openNoFollow     = 0x2_0000
	openNoAccessTime = 0x4_0000
	openSyncAll      = 0x10_0000

	openAccess = openWrite | openReadWrite
	// openChangeable are those that F_SETFL changes, and openLasting those that F_GETFL reports.
	openChangeable = openAppend | openNonBlock | openDirect | openNoAccessTime
	openLasting    = openAccess | openChangeable | openSyncData | openSyncAll
)

func open(c kernel.Call) (int64, error) {
	at, err := placeOf(c, 0)
	if err != nil {
		return 0, err
	}
	flags := c.Int(2)
	if flags&openAccess == openAccess {
		return 0, errno.EINVAL
	}
	f, err := at.open(flags, modeOf(c, 3))
	if err != nil {
		return 0, err
	}
	if flags&openNoFollow != 0 && at.anchored() {
		if err := at.confirm(f.os); err != nil {
			f.Close()
			return 0, err
		}
	}
	f.flags.Store(int32(flags & openLasting))
	return kernel.Add(f), nil
}
