package status

import (
	"slices"
	"unsafe"

	"github.com/rustgo/rustgo"
	"github.com/rustgo/rustgo/internal/foreign"
)

// A panicReport is what the Rust thread keeps of its last panic.
type panicReport struct {
	message, messageLen, file, fileLen, line, column, callers, callersLen uint64
}

// ReadPanic copies the report at address, which is valid only while the caller holds its Rust thread.
func ReadPanic(address uint64) *rustgo.Panic {
	r := (*panicReport)(foreign.Pointer(uintptr(address)))
	text := func(address, size uint64) string {
		return string(foreign.Bytes(foreign.Pointer(uintptr(address)), uintptr(size)))
	}
	p := &rustgo.Panic{Line: int(r.line), Column: int(r.column)}
	// An empty Rust slice has a small address, which must never be held as a pointer.
	if r.messageLen > 0 {
		p.Message = text(r.message, r.messageLen)
	}
	if r.fileLen > 0 {
		p.File = text(r.file, r.fileLen)
	}
	if r.callersLen > 0 {
		p.Callers = slices.Clone(unsafe.Slice((*uintptr)(foreign.Pointer(uintptr(r.callers))), r.callersLen))
	}
	return p
}
