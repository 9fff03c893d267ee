package rustgo

import "github.com/rustgo/rustgo/internal/services/heap"

// MemStats describes the Rust heaps of all packages that have been called.
// [runtime.MemStats] does not count this memory.
//
// A package built with backend = "cgo" uses the C library's heap, and is not
// counted. Nor are Rust stacks, or memory that a crate's own global allocator
// keeps in static variables.
type MemStats struct {
	// HeapAlloc is the bytes in blocks that Rust has allocated and not freed,
	// with their headers and padding. It is exact while no call is running.
	HeapAlloc uint64
	// HeapSys is the bytes of address space that the heaps have mapped. Pages
	// that were never touched take no memory.
	HeapSys uint64
	// HeapIdle is the bytes of freed mappings that are kept for reuse: at most
	// 64 MiB for each package. They go back to the operating system once they
	// have been idle for two seconds.
	HeapIdle uint64
}

// ReadMemStats fills m. It stops neither Go nor Rust.
func ReadMemStats(m *MemStats) {
	total := heap.Read()
	*m = MemStats{HeapAlloc: total.InUse, HeapSys: total.Mapped, HeapIdle: total.Spare}
}

// FreeOSMemory returns the Rust heaps' idle memory to the operating system now.
func FreeOSMemory() {
	heap.Scavenge(0)
}
