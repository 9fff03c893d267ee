// Package heap watches the Rust heaps of the images that have started.
package heap

import (
	"runtime"
	"sync"
	"time"
	"unsafe"
)

// Operations of rustgo_os_main.
const (
	opStats    = 2
	opScavenge = 3
)

// maxIdle is how long a heap may keep a freed mapping.
const maxIdle = 2 * time.Second

// Image runs an image's rustgo_os_main.
type Image interface {
	Call(op, a, b, c uint64) uint64
}

// Stats is a number of bytes in each state, in the order that an image gives them.
type Stats struct {
	InUse, Mapped, Spare uint64
}

var (
	imagesMu sync.Mutex
	images   []Image

	// statsMu guards the one buffer in which each image answers.
	statsMu sync.Mutex
)

// Register adds an image, without calling it.
func Register(image Image) {
	imagesMu.Lock()
	defer imagesMu.Unlock()
	if images = append(images, image); len(images) == 1 {
		runtime.SetFinalizer(&scavenger{last: time.Now()}, (*scavenger).afterCollection)
	}
}

func registered() []Image {
	imagesMu.Lock()
	defer imagesMu.Unlock()
	return images
}

// Read returns the sum over all images.
func Read() (total Stats) {
	statsMu.Lock()
	defer statsMu.Unlock()
	for _, image := range registered() {
		address := uintptr(image.Call(opStats, 0, 0, 0))
		// The address is that of a static in the image, which never moves.
		stats := **(**Stats)(unsafe.Pointer(&address))
		total.InUse += stats.InUse
		total.Mapped += stats.Mapped
		total.Spare += stats.Spare
	}
	return total
}

// Scavenge unmaps what has been idle for age.
func Scavenge(age time.Duration) {
	for _, image := range registered() {
		image.Call(opScavenge, uint64(age), 0, 0)
	}
}

// A scavenger is garbage that comes back to life after each collection. Unlike
// a ticker, it needs no goroutine and never wakes an idle program.
type scavenger struct {
	last time.Time
}

func (s *scavenger) afterCollection() {
	if time.Since(s.last) >= maxIdle/2 {
		s.last = time.Now()
		Scavenge(maxIdle)
	}
	runtime.SetFinalizer(s, (*scavenger).afterCollection)
}
