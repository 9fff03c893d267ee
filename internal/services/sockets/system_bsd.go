//go:build (darwin || freebsd) && (amd64 || arm64)

package sockets

import (
	"syscall"
	"unsafe"

	"github.com/rustgo/rustgo/internal/services/native"
	"github.com/rustgo/rustgo/internal/services/poll"
)

const reusePortOption = syscall.SO_REUSEPORT

// pollFor asks the system's poll, without waiting.
func (s *socket) pollFor(wanted poll.Events) poll.Events {
	request := pollRequest{handle: int32(s.handle), wanted: uint16(wanted)}
	_, _ = native.Int(native.Poll, uintptr(unsafe.Pointer(&request)), 1, 0)
	return poll.Events(request.happened) & (wanted | poll.Error | poll.HungUp)
}

func setBytes(h handle, level, name int, value []byte) error {
	return syscall.SetsockoptString(h, level, name, string(value))
}

func lingerBytes(on, seconds uint32) []byte {
	return append(intBytes(int(on)), intBytes(int(seconds))...)
}

// receiveOne and sendOne transfer one piece of memory.
var receiveOne, sendOne uintptr = native.Read, native.Write
