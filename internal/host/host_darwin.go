//go:build amd64 || arm64

package host

// macOS has no stable system calls. The two ulock functions are what its C++
// library waits with; their documented successors need macOS 14.4.

//go:cgo_import_dynamic libc_mmap mmap "/usr/lib/libSystem.B.dylib"
//go:cgo_import_dynamic libc_munmap munmap "/usr/lib/libSystem.B.dylib"
//go:cgo_import_dynamic libc_clock_gettime_nsec_np clock_gettime_nsec_np "/usr/lib/libSystem.B.dylib"
//go:cgo_import_dynamic libc_getentropy getentropy "/usr/lib/libSystem.B.dylib"
//go:cgo_import_dynamic libc_ulock_wait __ulock_wait "/usr/lib/libSystem.B.dylib"
//go:cgo_import_dynamic libc_ulock_wake __ulock_wake "/usr/lib/libSystem.B.dylib"

func prepare() {}

// Timeouts are in microseconds.
const (
	timeoutUnit = 1e3
	noTimeout   = 0
)
