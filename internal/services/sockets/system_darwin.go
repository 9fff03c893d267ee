//go:build amd64 || arm64

package sockets

import (
	"cmp"
	"syscall"

	"github.com/rustgo/rustgo/internal/services/poll"
)

const (
	lingerOption         = syscall.SO_LINGER_SEC
	keepIdleOption       = syscall.TCP_KEEPALIVE
	keepIntervalOption   = 0x101
	keepCountOption      = 0x102
	unacknowledgedOption = 0x80 // TCP_RXT_CONNDROPTIME
)

// pollNow asks for each direction alone, since POLLHUP here means that one of those asked for has ended.
func (s *socket) pollNow() poll.Events {
	input, room := s.pollFor(poll.In), s.pollFor(poll.Out)
	ready := (input|room)&^poll.HungUp | input&room&poll.HungUp
	if input&poll.HungUp != 0 {
		ready |= poll.In | poll.ReadHungUp
	}
	if room&poll.HungUp != 0 {
		ready |= poll.Out
	}
	return ready
}

// prepare does what other systems do when they open a socket. The caller holds syscall.ForkLock,
// so that no child process gets the socket first.
func prepare(handles ...handle) (err error) {
	for _, h := range handles {
		syscall.CloseOnExec(h)
		err = cmp.Or(err, syscall.SetNonblock(h, true))
	}
	if err != nil {
		for _, h := range handles {
			syscall.Close(h)
		}
	}
	return err
}

func open(family, kind, protocol int) (handle, error) {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	h, err := syscall.Socket(family, kind, protocol)
	if err != nil {
		return 0, err
	}
	return h, prepare(h)
}

func openPair(kind int) ([2]handle, error) {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	pair, err := syscall.Socketpair(syscall.AF_UNIX, kind, 0)
	if err != nil {
		return pair, err
	}
	return pair, prepare(pair[:]...)
}

func acceptNow(listener handle) (handle, syscall.Sockaddr, error) {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	h, peer, err := syscall.Accept(listener)
	if err != nil {
		return 0, nil, err
	}
	return h, peer, prepare(h)
}
