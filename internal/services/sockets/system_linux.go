//go:build amd64 || arm64

package sockets

import (
	"syscall"
	"unsafe"

	"github.com/rustgo/rustgo/internal/services/poll"
)

func (s *socket) pollNow() poll.Events {
	request := pollRequest{handle: int32(s.handle), wanted: uint16(poll.In | poll.Out | poll.ReadHungUp)}
	var now syscall.Timespec
	for {
		_, _, err := syscall.RawSyscall6(syscall.SYS_PPOLL, uintptr(unsafe.Pointer(&request)), 1, uintptr(unsafe.Pointer(&now)), 0, 0, 0)
		if err != syscall.EINTR {
			return poll.Events(request.happened)
		}
	}
}

func (s *socket) getSystemOption(o option, room int) ([]byte, error) {
	value, size := make([]byte, room), uint32(room)
	_, _, err := syscall.Syscall6(syscall.SYS_GETSOCKOPT, uintptr(s.handle), uintptr(o.level), uintptr(o.name),
		uintptr(unsafe.Pointer(unsafe.SliceData(value))), uintptr(unsafe.Pointer(&size)), 0)
	if err != 0 {
		return nil, err
	}
	return value[:min(int(size), room)], nil
}

func (s *socket) setSystemOption(o option, value []byte) error {
	return setBytes(s.handle, o.level, o.name, value)
}
