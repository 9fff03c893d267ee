//go:build amd64 || arm64

package host

import (
	"syscall"
	"unsafe"

	"github.com/rustgo/rustgo/internal/goruntime"
)

// Timeouts are in milliseconds.
const (
	timeoutUnit = 1e6
	noTimeout   = 0xffffffff
)

// imports holds what the assembly needs of Windows.
type imports struct {
	virtualAlloc, virtualFree, virtualUnlock uintptr
	systemTime, counter                      uintptr
	prng                                     uintptr
	wait, wakeOne, wakeAll                   uintptr
	// frequency is the counter's ticks in a second.
	frequency int64
}

var windows imports

// Wait and Wake cannot load anything, so this does not wait for Table. No search
// path is involved: Go's runtime has loaded both DLLs, and the third name is an
// API set.
func init() {
	const kernel, synch = "kernel32.dll", "api-ms-win-core-synch-l1-2-0.dll"
	windows = imports{
		virtualAlloc:  find(kernel, "VirtualAlloc"),
		virtualFree:   find(kernel, "VirtualFree"),
		virtualUnlock: find(kernel, "VirtualUnlock"),
		systemTime:    find(kernel, "GetSystemTimePreciseAsFileTime"),
		counter:       find(kernel, "QueryPerformanceCounter"),
		prng:          find("bcryptprimitives.dll", "ProcessPrng"),
		wait:          find(synch, "WaitOnAddress"),
		wakeOne:       find(synch, "WakeByAddressSingle"),
		wakeAll:       find(synch, "WakeByAddressAll"),
	}
}

func prepare() {
	_, _, _ = syscall.SyscallN(find("kernel32.dll", "QueryPerformanceFrequency"), uintptr(unsafe.Pointer(&windows.frequency)))
}

func find(library, name string) uintptr {
	proc := syscall.NewLazyDLL(library).NewProc(name)
	if err := proc.Find(); err != nil {
		goruntime.Throw("rustgo: " + err.Error() + "\nWindows 10 or later is required.")
	}
	return proc.Addr()
}
