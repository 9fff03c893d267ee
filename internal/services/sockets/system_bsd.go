//go:build (darwin || freebsd) && (amd64 || arm64)

package sockets

import (
	"syscall"
	"unsafe"

	"github.com/rustgo/rustgo/internal/services/native"
	"github.com/rustgo/rustgo/internal/services/poll"
)

const reusePortOption = syscall.SO_REUSEPORT

func (s *socket) pollNow() poll.Events {
	request := pollRequest{handle: int32(s.handle), wanted: uint16(poll.In | poll.Out)}
	_, _ = native.Int(native.Poll, uintptr(unsafe.Pointer(&request)), 1, 0)
	ready := poll.Events(request.happened) & (poll.In | poll.Out | poll.Error | poll.HungUp)
	if ready&poll.HungUp != 0 {
		// macOS says so as soon as the peer stops sending, and then hides whether there is room.
		ready = ready&^poll.HungUp | poll.In | poll.Out | poll.ReadHungUp
	}
	return ready
}

func lingerBytes(on, seconds uint32) []byte {
	return append(intBytes(int(on)), intBytes(int(seconds))...)
}
