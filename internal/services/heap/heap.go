// Package heap watches the Rust heaps of the packages that have started.
package heap

import (
	"os"
	"sync"
	"time"

	"github.com/rustgo/rustgo/internal/foreign"
	"github.com/rustgo/rustgo/internal/goruntime"
	"github.com/rustgo/rustgo/internal/numbers"
	"github.com/rustgo/rustgo/internal/upkeep"
)

const (
	// maxIdle is how long a heap may keep a freed mapping.
	maxIdle = 2 * time.Second
	// Step is the least change in a heap's size that is worth acting on.
	Step = 1 << 20
	// unknownOp is what an image answers to an operation that is newer than it is.
	unknownOp = ^uint64(0)
)

// Image runs an image's rustgo_os_main.
type Image interface {
	// Tend runs an operation that makes no call-out, unless no stack can be had.
	Tend(op, a, b uint64) (result uint64, ok bool)
}

// Stats is a number of bytes in each state, in the order that an image gives them.
type Stats struct {
	InUse, Mapped, Spare uint64
}

type watched struct {
	Image
	// stats is its last answer. statsMu guards it, and the one buffer in which the image answers.
	stats Stats
}

var (
	imagesMu sync.Mutex
	images   []*watched
	// measureC returns the bytes in use in the C library's heap, if a package uses that.
	measureC func() uint64

	statsMu sync.Mutex
)

// Register adds an image, without calling it.
func Register(image Image) {
	imagesMu.Lock()
	defer imagesMu.Unlock()
	if images = append(images, &watched{Image: image}); len(images) == 1 {
		upkeep.Add(new(scavenger).chore)
	}
}

// RegisterC adds the C library's heap, which all packages of the cgo backend share, to InUse.
func RegisterC(measure func() uint64) {
	imagesMu.Lock()
	defer imagesMu.Unlock()
	measureC = measure
}

func registered() ([]*watched, func() uint64) {
	imagesMu.Lock()
	defer imagesMu.Unlock()
	return images, measureC
}

func (w *watched) read() Stats {
	statsMu.Lock()
	defer statsMu.Unlock()
	if address, ok := w.Tend(numbers.OpStats, 0, 0); ok {
		// The address is that of a static in the image, which never moves.
		w.stats = *(*Stats)(foreign.Pointer(uintptr(address)))
	}
	return w.stats
}

// Read returns the sum over all images.
func Read() (total Stats) {
	images, _ := registered()
	for _, image := range images {
		stats := image.read()
		total.InUse += stats.InUse
		total.Mapped += stats.Mapped
		total.Spare += stats.Spare
	}
	return total
}

// InUse estimates the bytes that Rust has allocated in all heaps. Unlike Read, it counts the
// stacks' caches, and so need not visit them.
func InUse() (total uint64) {
	images, measureC := registered()
	for _, image := range images {
		bytes, ok := image.Tend(numbers.OpInUse, 0, 0)
		if !ok || bytes == unknownOp {
			bytes = image.read().InUse
		}
		total += bytes
	}
	if measureC != nil {
		total += measureC()
	}
	return total
}

// Scavenge gives back what has been idle for age.
func Scavenge(age time.Duration) {
	images, _ := registered()
	for _, image := range images {
		image.Tend(numbers.OpScavenge, uint64(age), uint64(os.Getpagesize()))
	}
}

// A scavenger is the chore that gives idle memory back.
type scavenger struct {
	last  int64
	inUse uint64
}

func (s *scavenger) chore(bool) (unfinished bool) {
	// A heap keeps the pages that it has needed since the last time, so that must not be just now.
	now := goruntime.Nanotime()
	if now-s.last < int64(upkeep.Interval/2) {
		return false
	}
	s.last = now
	Scavenge(maxIdle)
	stats, before := Read(), s.inUse
	s.inUse = stats.InUse
	return stats.Spare > 0 || stats.InUse+Step <= before
}
