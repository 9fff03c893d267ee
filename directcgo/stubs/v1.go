//go:build (linux || darwin || windows) && (amd64 || arm64)

package stubs

import (
	"unsafe"

	"github.com/rustgo/rustgo/internal/ccall"
)

// V1 is V2 for packages whose stubs cannot give way.
type V1 struct{ table ccall.Table }

// Call is as [V2.Call].
func (v *V1) Call(body, args unsafe.Pointer) { call(&v.table, &ccall.BankV1, body, args, false, nil) }

// Block is as [V2.Block].
func (v *V1) Block(body, args unsafe.Pointer) { call(&v.table, &ccall.BankV1, body, args, true, nil) }

// Follow is as [V2.Follow].
//
//go:nosplit
//go:norace
func (v *V1) Follow(body, args unsafe.Pointer, blocking bool, offsets []uint32) {
	var addresses ccall.Addresses
	addresses.Watch(args, offsets)
	call(&v.table, &ccall.BankV1, body, args, blocking, &addresses)
}
