//go:build (linux || darwin || freebsd || windows) && (amd64 || arm64)

// Package poll lets Rust wait for descriptors: poll, epoll, and the two kinds of descriptor that
// exist for that, eventfd and the pipe. All of it is tables in Go, the same on every system,
// except that on Linux an epoll leaves its sockets to the kernel.
package poll

import (
	"sync/atomic"
	"unsafe"

	"github.com/rustgo/rustgo/internal/services/errno"
	"github.com/rustgo/rustgo/internal/services/kernel"
)

// Events are the bits of poll and epoll, as Linux numbers them.
type Events uint32

// The events that a Source reports.
const (
	In         Events = 0x1
	Out        Events = 0x4
	Error      Events = 0x8
	HungUp     Events = 0x10
	ReadHungUp Events = 0x2000
)

// A Source is a descriptor that can be waited for. It embeds a Stream.
type Source interface {
	// Ready returns the events that hold now. It sees to it that Notify is called when one of the
	// other wanted events comes to hold, and when there is new input.
	Ready(wanted Events) Events
	queue() *Queue
}

// A Delegable is a Source whose events the system's own epoll can report.
type Delegable interface {
	// Handle returns the system's descriptor, which stays open until Stream.Close has returned.
	Handle() uintptr
}

// check is Ready for all that a caller may ask, and returns no more than that and errors.
func check(source Source, wanted Events) Events {
	// POLLRDNORM and POLLWRNORM are other names for In and Out.
	const toNormal = 6
	ready := source.Ready((wanted | wanted>>toNormal&(In|Out)) & (In | Out | ReadHungUp))
	return (ready | ready&(In|Out)<<toNormal) & (wanted | Error | HungUp)
}

// NonBlocking is O_NONBLOCK, which is also a flag of the calls that make descriptors.
const NonBlocking = 0x800

// The types of file, as stat reports them.
const (
	TypePipe   = 0o010000
	TypeSocket = 0o140000
)

// The ways in which a Stream is open.
const (
	ReadOnly = iota
	WriteOnly
	ReadWrite
)

// A Stream is what all Sources share: they have no position, and may be non-blocking.
type Stream struct {
	kernel.Unsupported
	Queue
	fileType, access int
	nonBlocking      atomic.Bool
}

// Init prepares a new stream. Of the flags, only NonBlocking counts.
func (s *Stream) Init(fileType, access, flags int) {
	s.fileType, s.access = fileType, access
	s.nonBlocking.Store(flags&NonBlocking != 0)
}

// Limit returns how long a transfer may wait: not at all, or for ever.
func (s *Stream) Limit() int64 {
	if s.nonBlocking.Load() {
		return 0
	}
	return ForEver
}

func (s *Stream) Flags() (int, error) {
	if s.nonBlocking.Load() {
		return s.access | NonBlocking, nil
	}
	return s.access, nil
}

func (s *Stream) SetFlags(flags int) error {
	// O_DIRECT would turn a pipe into one of packets. The other flags mean nothing here.
	const direct = 0x4000
	if flags&direct != 0 {
		return errno.EINVAL
	}
	s.nonBlocking.Store(flags&NonBlocking != 0)
	return nil
}

func (s *Stream) Stat() (kernel.Attributes, error) {
	// The address tells streams apart, as an inode's number does.
	inode := uint64(uintptr(unsafe.Pointer(s)))
	return kernel.Attributes{Inode: inode, Mode: uint64(s.fileType) | 0o600, Links: 1, BlockSize: 4096}, nil
}

func (*Stream) Seek(int64, int) (int64, error)   { return 0, errno.ESPIPE }
func (*Stream) Truncate(int64) error             { return errno.EINVAL }
func (*Stream) Sync(bool) error                  { return errno.EINVAL }
func (*Stream) Allocate(int, int64, int64) error { return errno.ESPIPE }
func (*Stream) Backing() (kernel.Backing, error) { return kernel.Backing{}, errno.ENODEV }
func (*Stream) Terminal() error                  { return errno.ENOTTY }

// Close takes the stream out of every epoll.
func (s *Stream) Close() error {
	for _, l := range s.current() {
		l.closed()
	}
	return nil
}
