//go:build amd64 || arm64

package sockets

import (
	"syscall"
	"unsafe"

	"github.com/rustgo/rustgo/internal/services/native"
	"github.com/rustgo/rustgo/internal/services/poll"
)

// These skip the checks that read and write make for files.
const receiveOne, sendOne = syscall.SYS_RECVFROM, syscall.SYS_SENDTO

// Handle makes a socket a poll.Delegable.
func (s *socket) Handle() uintptr { return uintptr(s.handle) }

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

// The kernel gets Rust's own memory, as only it knows how much each option reads and writes.

func (s *socket) getSystemOption(o option, address, size uint64) error {
	_, err := native.Long(syscall.SYS_GETSOCKOPT, uintptr(s.handle), uintptr(o.level), uintptr(o.name), uintptr(address), uintptr(size), 0)
	return err
}

func (s *socket) setSystemOption(o option, address uint64, size uint32) error {
	_, err := native.Long(syscall.SYS_SETSOCKOPT, uintptr(s.handle), uintptr(o.level), uintptr(o.name), uintptr(address), uintptr(size), 0)
	return err
}
