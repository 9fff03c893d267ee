//go:build (linux || darwin || freebsd || windows) && (amd64 || arm64)

package sockets

import (
	"math"
	"syscall"

	"github.com/rustgo/rustgo/internal/services/errno"
	"github.com/rustgo/rustgo/internal/services/kernel"
	"github.com/rustgo/rustgo/internal/services/poll"
)

func (s *socket) bind(c kernel.Call) (int64, error) {
	address, err := loadAddress(c.Words[1], c.Words[2])
	if err != nil {
		return 0, err
	}
	return 0, syscall.Bind(s.handle, address)
}

func (s *socket) listen(c kernel.Call) (int64, error) {
	backlog := c.Int(1)
	if backlog < 0 {
		backlog = math.MaxInt32 // every system cuts that down to its most
	}
	err := syscall.Listen(s.handle, backlog)
	if err == nil {
		s.listening.Store(true)
		s.readShut.Store(false)
	}
	return 0, err
}

func (s *socket) accept(c kernel.Call) (int64, error) {
	var h handle
	var peer syscall.Sockaddr
	if err := s.retry(poll.In, s.limit(poll.In), func() (err error) {
		if s.readShut.Load() {
			return errno.EINVAL
		}
		h, peer, err = acceptNow(s.handle)
		return err
	}); err != nil {
		return 0, err
	}
	s.tookInput()
	accepted := adopt(h, s.family, s.kind|c.Int(3)&poll.NonBlocking)
	accepted.receiveLimit.Store(s.receiveLimit.Load())
	accepted.sendLimit.Store(s.sendLimit.Load())
	for option, value := range s.remembered.Range {
		accepted.remembered.Store(option, value)
	}
	storeSized(c.Words[1], c.Words[2], encodeAddress(s.family, peer))
	return kernel.Add(accepted), nil
}

func (s *socket) connect(c kernel.Call) (int64, error) {
	address, err := loadAddress(c.Words[1], c.Words[2])
	if err != nil {
		return 0, err
	}
	limit := s.limit(poll.Out)
	err = s.retryNamed(limit, func() error { return s.connectNow(address) })
	if err == nil || errno.Of(err) != errno.EINPROGRESS || limit == 0 {
		return 0, err
	}
	if !s.Await(limit, func() bool { return s.Ready(poll.Out)&(poll.Out|poll.Error|poll.HungUp) != 0 }) {
		return 0, err
	}
	if failure := s.takeError(); failure != 0 {
		return 0, failure
	}
	return 0, nil
}

// takeError returns SO_ERROR.
func (s *socket) takeError() errno.Errno {
	if untold := s.untold.Swap(0); untold != 0 {
		return errno.Errno(untold)
	}
	code, err := getInt(s.handle, syscall.SOL_SOCKET, errorOption)
	switch {
	case err != nil:
		return errno.Of(err)
	case code != 0:
		return errno.Of(syscall.Errno(code))
	}
	return 0
}

func (s *socket) shutdown(c kernel.Call) (int64, error) {
	// Every system has the same three numbers.
	const reading, both = 0, 2
	how := c.Int(1)
	err := syscall.Shutdown(s.handle, how)
	// Linux shuts a listener, which others refuse, and also a datagram socket for which it reports ENOTCONN.
	unconnected := err != nil && errno.Of(err) == errno.ENOTCONN
	if unconnected && s.listening.Load() {
		err = nil
	}
	if (how == reading || how == both) && (err == nil || unconnected && s.kind == kindDatagram) {
		s.readShut.Store(true)
	}
	s.Notify()
	return 0, err
}

func (s *socket) localAddress(c kernel.Call) (int64, error) {
	address, err := localName(s.handle)
	if err == nil {
		storeSized(c.Words[1], c.Words[2], encodeAddress(s.family, address))
	}
	return 0, err
}

func (s *socket) peerAddress(c kernel.Call) (int64, error) {
	address, err := syscall.Getpeername(s.handle)
	if err == nil {
		storeSized(c.Words[1], c.Words[2], encodeAddress(s.family, address))
	}
	return 0, err
}
