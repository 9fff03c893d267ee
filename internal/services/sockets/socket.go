//go:build (linux || darwin || freebsd || windows) && (amd64 || arm64)

package sockets

import (
	"runtime"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/rustgo/rustgo/internal/goruntime"
	"github.com/rustgo/rustgo/internal/numbers"
	"github.com/rustgo/rustgo/internal/services/errno"
	"github.com/rustgo/rustgo/internal/services/kernel"
	"github.com/rustgo/rustgo/internal/services/poll"
)

// The families and kinds of socket, as Linux numbers them. Every system has the same kinds.
const (
	familyUnix = 1
	familyIPv4 = 2
	familyIPv6 = 10

	kindStream   = 1
	kindDatagram = 2
	kindMask     = 0xf
)

var families = map[int]int{familyUnix: syscall.AF_UNIX, familyIPv4: syscall.AF_INET, familyIPv6: syscall.AF_INET6}

type socket struct {
	poll.Stream
	// The table of descriptors keeps the handle open under every service and method.
	handle       handle
	family, kind int
	watchers
	// receiveLimit and sendLimit are SO_RCVTIMEO and SO_SNDTIMEO, in nanoseconds. 0 is none.
	receiveLimit, sendLimit atomic.Int64
	// remembered holds, as []byte, the options that the system cannot give back as Linux does.
	remembered sync.Map
	// readShut records a shutdown for reading, which not every poller reports.
	readShut, listening atomic.Bool
	// untold is an error that cut a transfer short, for the next call to report.
	untold atomic.Int32
}

func init() {
	kernel.Provide(numbers.ServiceSocket, create)
	kernel.Provide(numbers.ServiceSocketPair, createPair)
	for number, serve := range map[int]func(*socket, kernel.Call) (int64, error){
		numbers.ServiceBind:           (*socket).bind,
		numbers.ServiceListen:         (*socket).listen,
		numbers.ServiceAccept:         (*socket).accept,
		numbers.ServiceConnect:        (*socket).connect,
		numbers.ServiceShutdown:       (*socket).shutdown,
		numbers.ServiceLocalAddress:   (*socket).localAddress,
		numbers.ServicePeerAddress:    (*socket).peerAddress,
		numbers.ServiceGetOption:      (*socket).getOption,
		numbers.ServiceSetOption:      (*socket).setOption,
		numbers.ServiceSend:           (*socket).sendTo,
		numbers.ServiceReceive:        (*socket).receiveFrom,
		numbers.ServiceSendMessage:    (*socket).sendMessage,
		numbers.ServiceReceiveMessage: (*socket).receiveMessage,
	} {
		kernel.Provide(number, kernel.OnDescriptor(func(d kernel.Descriptor, c kernel.Call) (int64, error) {
			if s, ok := d.(*socket); ok {
				return serve(s, c)
			}
			return 0, errno.ENOTSOCK
		}))
	}
}

// adopt makes a descriptor of a handle. Flags may lie beside the kind.
func adopt(h handle, family, kind int) *socket {
	s := &socket{handle: h, family: family, kind: kind & kindMask}
	s.Init(poll.TypeSocket, poll.ReadWrite, kind)
	return s
}

func create(c kernel.Call) (int64, error) {
	family, ok := families[c.Int(0)]
	if !ok {
		return 0, errno.EAFNOSUPPORT
	}
	h, err := open(family, c.Int(1)&kindMask, c.Int(2))
	if err != nil {
		return 0, err
	}
	if runtime.GOOS != "linux" && family == syscall.AF_INET6 {
		// On Linux such a socket serves IPv4 too. A raw one has no such option.
		_ = syscall.SetsockoptInt(h, syscall.IPPROTO_IPV6, syscall.IPV6_V6ONLY, 0)
	}
	return kernel.Add(adopt(h, c.Int(0), c.Int(1))), nil
}

func createPair(c kernel.Call) (int64, error) {
	if c.Int(0) != familyUnix {
		return 0, errno.EOPNOTSUPP
	}
	kind := c.Int(1) & kindMask
	pair, err := openPair(kind)
	// Linux has this kind, which `std` asks for before it starts a process. Windows and macOS do not.
	const kindPackets = 5
	if err != nil && kind == kindPackets && (errno.Of(err) == errno.ESOCKTNOSUPPORT || errno.Of(err) == errno.EPROTONOSUPPORT) {
		return 0, errno.EOPNOTSUPP
	}
	if err != nil {
		return 0, err
	}
	for i, h := range pair {
		kernel.Store(c.Words[3]+4*uint64(i), int32(kernel.Add(adopt(h, familyUnix, c.Int(1)))))
	}
	return 0, nil
}

// limit returns how long a call may wait for room or for input.
func (s *socket) limit(wanted poll.Events) int64 {
	limit := s.receiveLimit.Load()
	if wanted == poll.Out {
		limit = s.sendLimit.Load()
	}
	if limit == 0 || s.Limit() == 0 {
		return s.Limit()
	}
	return limit
}

// retry repeats attempt while it fails with EAGAIN, for at most limit nanoseconds.
func (s *socket) retry(wanted poll.Events, limit int64, attempt func() error) (err error) {
	s.Await(limit, func() bool {
		if err = attempt(); err != nil {
			err = errno.Of(err)
		}
		if err == errno.EAGAIN && (limit != 0 || s.HasListeners()) {
			s.watch(wanted)
		}
		return err != errno.EAGAIN
	})
	return err
}

// retryNamed is retry for a call that names its peer. A Unix socket may then have to wait for room in
// that peer's queue, of which no poller tells.
func (s *socket) retryNamed(limit int64, attempt func() error) error {
	if s.family != familyUnix || limit == 0 {
		return s.retry(poll.Out, limit, attempt)
	}
	// The socket's own queue will not do for the pause: on Linux each failed attempt is an edge.
	pause, start := new(poll.Queue), goruntime.Nanotime()
	for {
		if err := attempt(); err != syscall.EAGAIN || limit > 0 && goruntime.Nanotime()-start >= limit {
			return err
		}
		pause.Await(int64(time.Millisecond), func() bool { return false })
	}
}

// tookInput follows a successful read or accept. An edge-triggered caller need not go on until
// EAGAIN, and only Linux is sure to have told it all that it will need to know.
func (s *socket) tookInput() {
	if runtime.GOOS != "linux" {
		s.Notify()
	}
}

func (s *socket) Ready(wanted poll.Events) poll.Events {
	ready := s.pollNow()
	if s.readShut.Load() {
		ready |= poll.In | poll.ReadHungUp
	}
	s.watchAfter(ready, wanted&^ready)
	return ready
}

func (s *socket) Close() error {
	_ = s.Stream.Close()
	return s.closeHandle()
}
