package wait

import (
	"sync/atomic"
	"unsafe"

	"github.com/rustgo/rustgo/internal/host"
)

// A wake that cannot run Go code posts a letter in the mailbox, and rings its bell. Assembly does
// that with no lock, and with sequentially consistent atomics alone.
type mailbox struct {
	// bell is 0, or a ticket on which threads sleep. Ringing makes it 0, and wakes them all.
	bell atomic.Uint32
	// overrun is set after any word of displaced has grown.
	overrun atomic.Uint32
	// posted counts letters, and so picks the next one's place.
	//lint:ignore U1000 used by assembly
	posted atomic.Uint64
	// wakeThreads is the system's own wake, in the host table's convention.
	wakeThreads uintptr

	// A letter is an address, plus 1 to wake all who wait there. 0 is none.
	letters [letters]atomic.Uint64
	// displaced counts the letters to each bucket that a later one has overwritten: those that
	// wake one in its low half, and the others in its high half.
	displaced [1 << bucketBits]atomic.Uint64
	// waiters counts those in each bucket.
	waiters [1 << bucketBits]atomic.Int32
}

const letters = 256

var (
	box     mailbox
	tickets atomic.Uint32
	// posting reports that an image has started. The cgo backend posts no letters.
	posting atomic.Bool
)

// Functions returns the host table's "wake" and "awaited", given the system's own wake. Call it once.
func Functions(wakeThreads uintptr) (wake, awaited uintptr) {
	box.wakeThreads = wakeThreads
	posting.Store(true)
	return functions.post, functions.awaited
}

func ring() {
	if box.bell.Swap(0) != 0 {
		host.Wake(uintptr(unsafe.Pointer(&box.bell)), true)
	}
}

// listen delivers the letters and then, unless done, holds its thread until the bell rings or
// nanos have passed. Whoever makes done true must ring afterwards.
func listen(nanos int64, done func() bool) {
	// A ticket is never 0, and is new each time, so that no listener hides a ring from another.
	ticket := box.bell.Load()
	for ; ticket == 0; ticket = box.bell.Load() {
		box.bell.CompareAndSwap(0, tickets.Add(2)|1)
	}
	if deliver(); !done() {
		host.Sleep(uintptr(unsafe.Pointer(&box.bell)), ticket, nanos)
	}
}

func deliver() {
	for i := range box.letters {
		if letter := take(&box.letters[i]); letter&1 != 0 {
			Wake(uintptr(letter-1), All)
		} else if letter != 0 {
			Wake(uintptr(letter), 1)
		}
	}
	if box.overrun.Swap(0) == 0 {
		return
	}
	for i := range box.displaced {
		if count := take(&box.displaced[i]); count != 0 {
			buckets[i].wakeEach(int(min(count, All)))
		}
	}
}

func take(word *atomic.Uint64) uint64 {
	if word.Load() == 0 {
		return 0
	}
	return word.Swap(0)
}
