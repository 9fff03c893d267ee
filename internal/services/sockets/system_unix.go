//go:build (linux || darwin || freebsd) && (amd64 || arm64)

package sockets

import (
	"syscall"

	"github.com/rustgo/rustgo/internal/services/kernel"
	"github.com/rustgo/rustgo/internal/services/native"
)

type handle = int

const (
	// direct says that streams transfer on Rust's own memory, with readNow and writeNow.
	direct      = true
	errorOption = syscall.SO_ERROR
)

func readNow(h handle, to kernel.Buffer) (int64, error) {
	return transfer(h, to, receiveOne, native.Read, native.Readv)
}

// writeNow may raise SIGPIPE, which Go ignores for a socket.
func writeNow(h handle, from kernel.Buffer) (int64, error) {
	return transfer(h, from, sendOne, native.Write, native.Writev)
}

func transfer(h handle, b kernel.Buffer, function, forNone, forMany uintptr) (int64, error) {
	if b.Many {
		function = forMany
	} else if b.Size == 0 {
		// Unlike recv, read returns at once for no bytes.
		function = forNone
	}
	// A socket never waits, but a long copy should not keep Go's processor.
	const mostForQuick = 64 << 10
	call := native.Quick
	if b.Total() > mostForQuick {
		call = native.Long
	}
	n, err := call(function, uintptr(h), uintptr(b.Address), uintptr(b.Size), 0, 0, 0)
	return int64(n), err
}

func (s *socket) receiveNow(to []byte, flags int) (int, syscall.Sockaddr, error) {
	n, from, err := syscall.Recvfrom(s.handle, to, flags)
	return max(n, 0), from, err
}

func sendNow(h handle, from []byte, to syscall.Sockaddr) (int, error) {
	return syscall.SendmsgN(h, from, nil, to, 0)
}

func (s *socket) connectNow(to syscall.Sockaddr) error { return syscall.Connect(s.handle, to) }

func localName(h handle) (syscall.Sockaddr, error) { return syscall.Getsockname(h) }

func getInt(h handle, level, name int) (int, error) { return syscall.GetsockoptInt(h, level, name) }

// A pollRequest is a struct pollfd. Every system numbers its events up to POLLHUP as Linux does.
type pollRequest struct {
	handle           int32
	wanted, happened uint16
}
