//go:build (linux || darwin || windows) && (amd64 || arm64)

package ccall

import (
	"testing"
	"unsafe"
)

// Generated code in other people's repositories holds these numbers.
func TestVersion1Layout(t *testing.T) {
	var table Table
	var r record
	for name, offsets := range map[string][2]uintptr{
		"offsets":     {unsafe.Offsetof(table.offsets), 0},
		"saved":       {unsafe.Offsetof(table.saved), 8},
		"cache":       {unsafe.Offsetof(table.cache), 16},
		"cache shift": {cacheShift, 8},
		"cache size":  {cacheSize, 4096},
		"sp":          {headerSP, 8},
		"pc":          {headerPC, 24},
		"owner":       {unsafe.Offsetof(r.owner), 64},
		"base":        {unsafe.Offsetof(r.base), 72},
		"limit":       {unsafe.Offsetof(r.limit), 80},
		"bounds":      {headerTEB - headerG, 8},
	} {
		if offsets[0] != offsets[1] {
			t.Errorf("%s is %d, and version 1 needs %d", name, offsets[0], offsets[1])
		}
	}
}
