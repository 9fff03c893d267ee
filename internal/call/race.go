//go:build race

package call

import (
	"runtime"
	"unsafe"
)

// raceAccesses tells the race detector what Rust is about to read and write.
func (c *call) raceAccesses() {
	for i, b := range c.entry.buffers {
		if size := int(c.size(i)); size > 0 && b.Writable {
			runtime.RaceWriteRange(c.pointers[i], size)
		} else if size > 0 {
			runtime.RaceReadRange(c.pointers[i], size)
		}
	}
}

// raceRelease and raceAcquire surround each stretch of Rust, as they do for cgo.
//
//go:nosplit
//go:norace
func raceRelease(im *Image) { runtime.RaceReleaseMerge(unsafe.Pointer(&im.raceToken)) }

//go:nosplit
//go:norace
func raceAcquire(im *Image) { runtime.RaceAcquire(unsafe.Pointer(&im.raceToken)) }
