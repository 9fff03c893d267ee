//go:build amd64 || arm64

package native

import (
	"syscall"
	_ "unsafe" // for go:linkname
)

// macOS has no stable system calls, so these are libSystem's functions.

//go:cgo_import_dynamic libc_read read "/usr/lib/libSystem.B.dylib"
//go:cgo_import_dynamic libc_write write "/usr/lib/libSystem.B.dylib"
//go:cgo_import_dynamic libc_pread pread "/usr/lib/libSystem.B.dylib"
//go:cgo_import_dynamic libc_pwrite pwrite "/usr/lib/libSystem.B.dylib"
//go:cgo_import_dynamic libc_readv readv "/usr/lib/libSystem.B.dylib"
//go:cgo_import_dynamic libc_writev writev "/usr/lib/libSystem.B.dylib"
//go:cgo_import_dynamic libc_preadv preadv "/usr/lib/libSystem.B.dylib"
//go:cgo_import_dynamic libc_pwritev pwritev "/usr/lib/libSystem.B.dylib"
//go:cgo_import_dynamic libc_fcntl fcntl "/usr/lib/libSystem.B.dylib"
//go:cgo_import_dynamic libc_poll poll "/usr/lib/libSystem.B.dylib"
//go:cgo_import_dynamic libc_ioctl ioctl "/usr/lib/libSystem.B.dylib"
//go:cgo_import_dynamic libc_mmap mmap "/usr/lib/libSystem.B.dylib"
//go:cgo_import_dynamic libc_munmap munmap "/usr/lib/libSystem.B.dylib"
//go:cgo_import_dynamic libc_mprotect mprotect "/usr/lib/libSystem.B.dylib"
//go:cgo_import_dynamic libc_msync msync "/usr/lib/libSystem.B.dylib"
//go:cgo_import_dynamic libc_madvise madvise "/usr/lib/libSystem.B.dylib"
//go:cgo_import_dynamic libc_mlock mlock "/usr/lib/libSystem.B.dylib"
//go:cgo_import_dynamic libc_munlock munlock "/usr/lib/libSystem.B.dylib"

// The functions, by the addresses of jumps to them.
var (
	Read, Write, Pread, Pwrite, Readv, Writev, Preadv, Pwritev uintptr
	Fcntl, Ioctl, Poll                                         uintptr
	Mmap, Munmap, Mprotect, Msync, Madvise, Mlock, Munlock     uintptr
)

// Go keeps these two linkable for golang.org/x/sys. On arm64, callInt also puts c on the stack,
// where a variadic function looks for it.

//go:linkname callInt syscall.syscall
func callInt(function, a, b, c uintptr) (r1, r2 uintptr, err syscall.Errno)

//go:linkname callLong syscall.syscall6X
func callLong(function, a, b, c, d, e, f uintptr) (r1, r2 uintptr, err syscall.Errno)
