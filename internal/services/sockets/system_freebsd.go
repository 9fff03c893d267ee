//go:build amd64 || arm64

package sockets

import (
	"syscall"

	"github.com/rustgo/rustgo/internal/services/poll"
)

const (
	lingerOption         = syscall.SO_LINGER
	keepIdleOption       = syscall.TCP_KEEPIDLE
	keepIntervalOption   = syscall.TCP_KEEPINTVL
	keepCountOption      = syscall.TCP_KEEPCNT
	unacknowledgedOption = 68 // TCP_MAXUNACKTIME
)

func (s *socket) pollNow() poll.Events {
	const readHungUp = 0x4000 // POLLRDHUP, which older releases ignore
	ready := s.pollFor(poll.In | poll.Out | readHungUp)
	if ready&readHungUp != 0 {
		ready = ready&^readHungUp | poll.ReadHungUp
	}
	if ready&poll.HungUp != 0 {
		ready |= poll.In | poll.Out | poll.ReadHungUp
	}
	return ready
}
