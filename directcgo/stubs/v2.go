//go:build (linux || darwin || windows) && (amd64 || arm64)

package stubs

import (
	"unsafe"

	"github.com/rustgo/rustgo/internal/ccall"
)

// V2 is the state of one generated package. It starts as zeros and must not be copied.
type V2 struct{ table ccall.Table }

// Call is Block, and prepares the stub's fast path for the next call.
func (v *V2) Call(body, args unsafe.Pointer) { call(&v.table, &ccall.BankV2, body, args, false, nil) }

// Block runs body(args) on a large stack, while the scheduler and the collector go on.
// It panics if the first word of args is nil.
func (v *V2) Block(body, args unsafe.Pointer) { call(&v.table, &ccall.BankV2, body, args, true, nil) }

// Follow is Call, or Block if blocking, for arguments that have a uintptr at each
// of offsets. Those that point into the goroutine's stack stay right if it moves,
// provided that nothing between the Go caller and here has checked the stack.
//
//go:nosplit
//go:norace
func (v *V2) Follow(body, args unsafe.Pointer, blocking bool, offsets []uint32) {
	var addresses ccall.Addresses
	addresses.Watch(args, offsets)
	call(&v.table, &ccall.BankV2, body, args, blocking, &addresses)
}

func call(table *ccall.Table, bank *ccall.Bank, body, args unsafe.Pointer, blocking bool, addresses *ccall.Addresses) {
	ccall.CheckFunction(*(*uintptr)(args))
	if blocking {
		ccall.Block(body, args, nil, nil, addresses)
	} else {
		table.Call(bank, body, args, nil, nil, addresses)
	}
}
