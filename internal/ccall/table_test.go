//go:build (linux || darwin || windows) && (amd64 || arm64)

package ccall

import (
	"testing"
	"unsafe"

	"github.com/rustgo/rustgo/internal/preempt"
	"github.com/rustgo/rustgo/internal/stack"
)

// Generated code in other people's repositories holds these numbers.
func TestContractLayout(t *testing.T) {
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
		"gave way":    {headerBlocking, 4},
		"way":         {unsafe.Offsetof(stack.Stack{}.Entry), 32},
		"return":      {unsafe.Offsetof(r.gaveWay), 88},
		"kind":        {uintptr(preempt.C), 1},
		"pointers":    {unsafe.Offsetof(preempt.Way{}.Offsets), 12},
		"most":        {preempt.MaxPointers, 24},
		"bounds":      {headerTEB - headerG, 8},
	} {
		if offsets[0] != offsets[1] {
			t.Errorf("%s is %d, and the contract needs %d", name, offsets[0], offsets[1])
		}
	}
}
