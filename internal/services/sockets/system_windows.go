//go:build amd64 || arm64

package sockets

import (
	"math"
	"sync"
	"syscall"
	"unsafe"

	"github.com/rustgo/rustgo/internal/services/errno"
	"github.com/rustgo/rustgo/internal/services/kernel"
	"github.com/rustgo/rustgo/internal/services/poll"
)

type handle = syscall.Handle

const (
	// direct is false because package syscall takes only Go's memory.
	direct = false

	errorOption          = 0x1007
	lingerOption         = syscall.SO_LINGER
	reusePortOption      = missing
	keepIdleOption       = 3
	keepCountOption      = 16
	unacknowledgedOption = 5 // TCP_MAXRT
	keepIntervalOption   = 17

	// The errors that mean something else, or nothing, in some calls on Linux.
	errInvalid    syscall.Errno = 10022
	errWouldBlock syscall.Errno = 10035
	errShutDown   syscall.Errno = 10058
)

// startWinsock must come before any other of its functions.
var startWinsock = sync.OnceValue(func() error { return syscall.WSAStartup(0x202, new(syscall.WSAData)) })

var (
	winsock     = syscall.NewLazyDLL("ws2_32.dll")
	procSocket  = winsock.NewProc("WSASocketW")
	procAccept  = winsock.NewProc("accept")
	procControl = winsock.NewProc("ioctlsocket")
	procPoll    = winsock.NewProc("WSAPoll")
)

func readNow(handle, kernel.Buffer) (int64, error)  { return 0, errno.ENOSYS }
func writeNow(handle, kernel.Buffer) (int64, error) { return 0, errno.ENOSYS }

// prepare takes what a function that opens a socket returns, and makes the socket non-blocking.
func prepare(result, _ uintptr, err error) (handle, error) {
	const nonBlocking = 0x8004667e // FIONBIO
	h, on := handle(result), uint32(1)
	if h == syscall.InvalidHandle {
		return h, err
	}
	if failed, _, err := procControl.Call(result, nonBlocking, uintptr(unsafe.Pointer(&on))); int32(failed) != 0 {
		syscall.Closesocket(h)
		return syscall.InvalidHandle, err
	}
	return h, nil
}

func open(family, kind, protocol int) (handle, error) {
	const overlapped, notInherited = 0x1, 0x80
	if err := startWinsock(); err != nil {
		return syscall.InvalidHandle, err
	}
	return prepare(procSocket.Call(uintptr(family), uintptr(kind), uintptr(protocol), 0, 0, overlapped|notInherited))
}

func acceptNow(listener handle) (handle, syscall.Sockaddr, error) {
	var raw syscall.RawSockaddrAny
	size := int32(unsafe.Sizeof(raw))
	h, err := prepare(procAccept.Call(uintptr(listener), uintptr(unsafe.Pointer(&raw)), uintptr(unsafe.Pointer(&size))))
	peer, _ := raw.Sockaddr()
	return h, peer, err
}

func (s *socket) connectNow(to syscall.Sockaddr) error {
	err := syscall.Connect(s.handle, to)
	if err == errWouldBlock {
		s.failed.Store(false)
		return errno.EINPROGRESS
	}
	return err
}

func localName(h handle) (syscall.Sockaddr, error) {
	address, err := syscall.Getsockname(h)
	if err == errInvalid {
		return nil, nil // it is not bound yet
	}
	return address, err
}

func bufferOf(bytes []byte) *syscall.WSABuf {
	return &syscall.WSABuf{Len: uint32(len(bytes)), Buf: unsafe.SliceData(bytes)}
}

func (s *socket) receiveNow(to []byte, flags int) (int, syscall.Sockaddr, error) {
	for {
		var raw syscall.RawSockaddrAny
		n, nativeFlags, size := uint32(0), uint32(flags), int32(unsafe.Sizeof(raw))
		switch err := syscall.WSARecvFrom(s.handle, bufferOf(to), 1, &n, &nativeFlags, &raw, &size, nil, nil); {
		case err == nil:
			from, _ := raw.Sockaddr()
			return int(n), from, nil
		case err == errShutDown:
			return 0, nil, nil
		case err == syscall.WSAECONNABORTED:
			return 0, nil, errno.ECONNRESET
		case err != syscall.WSAECONNRESET || s.kind != kindDatagram:
			return 0, nil, err
		}
		// An earlier datagram found nobody. Linux tells only a socket that is connected.
		if _, err := syscall.Getpeername(s.handle); err == nil {
			return 0, nil, errno.ECONNREFUSED
		}
	}
}

func sendNow(h handle, from []byte, to syscall.Sockaddr) (int, error) {
	var n uint32
	err := syscall.WSASendto(h, bufferOf(from), 1, &n, 0, to, nil, nil)
	if err == errShutDown || err == syscall.WSAECONNABORTED {
		return 0, errno.EPIPE
	}
	return int(n), err
}

func getInt(h handle, level, name int) (int, error) {
	// Some options fill only the first byte.
	value, size := int32(0), int32(4)
	err := syscall.Getsockopt(h, int32(level), int32(name), (*byte)(unsafe.Pointer(&value)), &size)
	return int(value), err
}

func setBytes(h handle, level, name int, value []byte) error {
	return syscall.Setsockopt(h, int32(level), int32(name), unsafe.SliceData(value), int32(len(value)))
}

func lingerBytes(on, seconds uint32) []byte {
	return intBytes(int(min(on, 1) | min(seconds, math.MaxUint16)<<16))
}

func (s *socket) pollNow() (ready poll.Events) {
	const failed, hungUp, room, input = 0x1, 0x2, 0x10, 0x100
	request := struct {
		handle           handle
		wanted, happened uint16
	}{handle: s.handle, wanted: input | room}
	_, _, _ = procPoll.Call(uintptr(unsafe.Pointer(&request)), 1, 0)
	if s.failed.Load() {
		request.happened |= failed
	}
	for native, events := range map[uint16]poll.Events{
		input:  poll.In,
		room:   poll.Out,
		hungUp: poll.In | poll.ReadHungUp,
		failed: poll.In | poll.Out | poll.Error | poll.HungUp | poll.ReadHungUp,
	} {
		if request.happened&native != 0 {
			ready |= events
		}
	}
	return ready
}

func (s *socket) closeHandle() error {
	err := syscall.Closesocket(s.handle)
	if err == errWouldBlock {
		// It would have to linger. Without that, the system still sends what is left.
		_ = setBytes(s.handle, syscall.SOL_SOCKET, lingerOption, lingerBytes(0, 0))
		err = syscall.Closesocket(s.handle)
	}
	return err
}
