//go:build amd64 || arm64

package sockets

import (
	"math"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
	"unicode/utf16"
	"unsafe"

	"github.com/rustgo/rustgo/internal/services/native"
	"github.com/rustgo/rustgo/internal/services/poll"
)

// Go's poller on Windows tells when a transfer has finished, not when one could begin. So sockets are
// watched as libuv and mio watch them: by poll requests to Winsock's driver, AFD, each of which
// completes once, on a completion port.

// The events of a poll request.
const (
	afdReceive     = 0x001
	afdSend        = 0x004
	afdDisconnect  = 0x008
	afdAbort       = 0x010
	afdLocalClose  = 0x020
	afdAccept      = 0x080
	afdConnectFail = 0x100
)

type watchers struct {
	// requested is the events that the socket's pending requests cover. The driver's lock guards it.
	requested poll.Events
	// failed records a failed connection, which WSAPoll does not report before Windows 10 version 2004.
	failed atomic.Bool
}

// A request is memory that the driver writes until it completes.
type request struct {
	// status is an IO_STATUS_BLOCK. Its address comes back from the port.
	status [2]uintptr
	// info is an AFD_POLL_INFO for one socket.
	info struct {
		timeout          int64
		count, exclusive uint32
		handle           handle
		events, status   uint32
	}
	socket *socket
	covers poll.Events
}

var (
	ntdll          = syscall.NewLazyDLL("ntdll.dll")
	procCreateFile = ntdll.NewProc("NtCreateFile")
	procDevice     = ntdll.NewProc("NtDeviceIoControlFile")
	procCreatePort = native.Kernel32.NewProc("CreateIoCompletionPort")
	procDequeue    = native.Kernel32.NewProc("GetQueuedCompletionStatus")
)

var driver struct {
	sync.Mutex
	device, port syscall.Handle
	// pending keeps the requests alive, by their addresses. A goroutine collects while there are any.
	pending map[uintptr]*request
}

// openDriver needs the lock.
func openDriver() bool {
	if driver.port != 0 {
		return true
	}
	const synchronize, shareAll, existing = 0x100000, 3, 1
	path := utf16.Encode([]rune(`\Device\Afd\rustgo`))
	name := struct {
		length, capacity uint16
		text             *uint16
	}{uint16(2 * len(path)), uint16(2 * len(path)), &path[0]}
	attributes := struct {
		size, root uintptr
		name       unsafe.Pointer
		_          [3]uintptr
	}{size: 48, name: unsafe.Pointer(&name)}
	var device syscall.Handle
	var status [2]uintptr
	if failure, _, _ := procCreateFile.Call(uintptr(unsafe.Pointer(&device)), synchronize, uintptr(unsafe.Pointer(&attributes)),
		uintptr(unsafe.Pointer(&status)), 0, 0, shareAll, existing, 0, 0, 0); int32(failure) < 0 {
		return false
	}
	port, _, _ := procCreatePort.Call(uintptr(device), 0, 0, 0)
	if port == 0 {
		syscall.CloseHandle(device)
		return false
	}
	driver.device, driver.port, driver.pending = device, syscall.Handle(port), map[uintptr]*request{}
	return true
}

// baseHandle looks past any layered provider, whose handles the driver does not know.
func baseHandle(h handle) handle {
	const getBaseHandle = 0x48000022
	base, size := h, uint32(0)
	_ = syscall.WSAIoctl(h, getBaseHandle, nil, 0, (*byte)(unsafe.Pointer(&base)), uint32(unsafe.Sizeof(base)), &size, nil, 0)
	return base
}

// watch sees to it that Notify follows when one of the wanted events holds.
func (s *socket) watch(wanted poll.Events) {
	driver.Lock()
	defer driver.Unlock()
	if wanted &^= s.requested; wanted == 0 {
		return
	}
	if !openDriver() || !s.submit(wanted) {
		// Resources are short. Whoever waits will ask again.
		time.AfterFunc(10*time.Millisecond, s.Notify)
	}
}

// watchAfter is watch for a socket that has just been found ready. A request completes at once for
// an event that holds, so one that has failed gets none.
func (s *socket) watchAfter(ready, wanted poll.Events) {
	if ready&poll.Error == 0 {
		s.watch(wanted | poll.Error)
	}
}

// submit needs the lock.
func (s *socket) submit(wanted poll.Events) bool {
	const pollCode = 0x12024 // IOCTL_AFD_POLL
	r := &request{socket: s, covers: wanted}
	r.info.timeout, r.info.count, r.info.handle = math.MaxInt64, 1, baseHandle(s.handle)
	// Closing the socket completes the request too.
	r.info.events = afdAbort | afdLocalClose | afdConnectFail
	if wanted&poll.In != 0 {
		r.info.events |= afdReceive | afdAccept | afdDisconnect
	}
	if wanted&poll.ReadHungUp != 0 {
		r.info.events |= afdDisconnect
	}
	if wanted&poll.Out != 0 {
		r.info.events |= afdSend
	}
	address, info := uintptr(unsafe.Pointer(r)), uintptr(unsafe.Pointer(&r.info))
	driver.pending[address] = r
	failure, _, _ := procDevice.Call(uintptr(driver.device), 0, 0, address, address, pollCode,
		info, unsafe.Sizeof(r.info), info, unsafe.Sizeof(r.info))
	if int32(failure) < 0 {
		delete(driver.pending, address)
		return false
	}
	if s.requested |= wanted; len(driver.pending) == 1 {
		go collect()
	}
	return true
}

// collect holds one thread, for all sockets.
func collect() {
	for more := true; more; {
		var size uint32
		var key, address uintptr
		_, _, _ = procDequeue.Call(uintptr(driver.port), uintptr(unsafe.Pointer(&size)), uintptr(unsafe.Pointer(&key)),
			uintptr(unsafe.Pointer(&address)), syscall.INFINITE)
		driver.Lock()
		r := driver.pending[address]
		if r != nil {
			delete(driver.pending, address)
			r.socket.requested &^= r.covers
		}
		more = len(driver.pending) > 0
		driver.Unlock()
		if r != nil {
			if r.socket.kind == kindStream && int32(r.status[0]) >= 0 && r.info.count == 1 && r.info.events&(afdAbort|afdConnectFail) != 0 {
				r.socket.failed.Store(true)
			}
			r.socket.Notify()
		}
	}
}
