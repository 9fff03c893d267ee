//go:build linux || darwin || windows

package exercise

import (
	"runtime"

	"github.com/rustgo/rustgo/asmcall"
	"github.com/rustgo/rustgo/directcgo"
)

// These have tests of their own. Here they only have to link in every mode.
func init() {
	runtime.KeepAlive(asmcall.CallFuncP3)
	runtime.KeepAlive(asmcall.CallFuncG0P3)
	runtime.KeepAlive(directcgo.Call)
}
