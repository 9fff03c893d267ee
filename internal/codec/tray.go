package codec

import (
	"runtime"
	"sync/atomic"

	"github.com/rustgo/rustgo/internal/foreign"
)

// inTray is the layout of a buffer, and the capacity of a message, that lies in the tray of a Rust stack.
const inTray = 1<<64 - 1

// handBack lets Rust use again the tray whose bytes start at address.
func handBack(address uint64) {
	taken := (*uint64)(foreign.Pointer(uintptr(address - 8)))
	if runtime.GOARCH == "amd64" {
		// Every store has release order here, and the compiler keeps it after the loads before it.
		*taken = 0
	} else {
		atomic.StoreUint64(taken, 0)
	}
}

// dispose frees a buffer from Rust, or hands its tray back.
func dispose(free Free, address, layout uint64) {
	if layout == inTray {
		handBack(address)
	} else if layout>>2 != 0 {
		free(address, layout)
	}
}
