//go:build (linux || darwin || freebsd || windows) && (amd64 || arm64)

package sockets

import (
	"sync"
	"syscall"
	"unsafe"

	"github.com/rustgo/rustgo/internal/services/errno"
	"github.com/rustgo/rustgo/internal/services/kernel"
	"github.com/rustgo/rustgo/internal/services/poll"
)

// The flags of a transfer, as Linux numbers them.
const (
	flagPeek     = 0x2 // the same on every system
	flagTruncate = 0x20
	flagDontWait = 0x40
	flagWaitAll  = 0x100
	// flagsIgnored are advice, or hold anyway: EOR, CONFIRM, NOSIGNAL, MORE and CMSG_CLOEXEC.
	flagsIgnored = 0x80 | 0x800 | 0x4000 | 0x8000 | 0x4000_0000
)

// Transfers that the system cannot make on Rust's own memory go through one of these, which
// holds any datagram whole.
type scratch [256 << 10]byte

var scratches = sync.Pool{New: func() any { return new(scratch) }}

func (s *socket) limitWith(wanted poll.Events, flags int) int64 {
	if flags&flagDontWait != 0 {
		return 0
	}
	return s.limit(wanted)
}

// A receipt is what a receive has learnt besides the bytes.
type receipt struct {
	from      syscall.Sockaddr
	truncated bool
}

func (s *socket) receive(to kernel.Buffer, flags int) (n int64, r receipt, err error) {
	if flags&^(flagPeek|flagTruncate|flagDontWait|flagWaitAll|flagsIgnored) != 0 || s.kind == kindStream && flags&flagTruncate != 0 {
		return 0, r, errno.EOPNOTSUPP
	}
	if untold := s.untold.Swap(0); untold != 0 {
		return 0, r, errno.Errno(untold)
	}
	limit := s.limitWith(poll.In, flags)
	once := func(to kernel.Buffer) (n int64, err error) {
		err = s.retry(poll.In, limit, func() (err error) {
			if direct && s.kind == kindStream && flags&flagPeek == 0 {
				n, err = readNow(s.handle, to)
			} else {
				n, r, err = s.receiveByCopy(to, flags)
			}
			if err != nil && s.readShut.Load() && (limit != 0 || s.kind == kindStream) && errno.Of(err) == errno.EAGAIN {
				return nil
			}
			return err
		})
		if err == nil && n > 0 && flags&flagPeek == 0 || err == nil && s.kind != kindStream {
			s.tookInput()
		}
		return n, err
	}
	if s.kind == kindStream && flags&(flagWaitAll|flagPeek) == flagWaitAll {
		n, err = to.Fill(s.whole(once))
	} else {
		n, err = once(to)
	}
	return n, r, err
}

func (s *socket) receiveByCopy(to kernel.Buffer, flags int) (n int64, r receipt, err error) {
	memory := scratches.Get().(*scratch)
	defer scratches.Put(memory)
	length := 0
	n, err = to.Fill(func(address, size uint64) (_ int64, err error) {
		room := memory[:]
		if s.kind == kindStream {
			room = room[:min(size, uint64(len(room)))]
		}
		if length, r.from, err = s.receiveNow(room, flags&flagPeek); err != nil {
			return 0, err
		}
		kept := room[:min(size, uint64(length))]
		kernel.CopyOut(address, kept)
		return int64(len(kept)), nil
	})
	if r.truncated = int64(length) > n; r.truncated && flags&flagTruncate != 0 {
		n = int64(length)
	}
	return n, r, err
}

func (s *socket) send(from kernel.Buffer, flags int, to syscall.Sockaddr) (int64, error) {
	if flags&^(flagDontWait|flagsIgnored) != 0 {
		return 0, errno.EOPNOTSUPP
	}
	if untold := s.untold.Swap(0); untold != 0 {
		return 0, errno.Errno(untold)
	}
	limit := s.limitWith(poll.Out, flags)
	once := func(from kernel.Buffer) (n int64, err error) {
		attempt := func() (err error) {
			if direct && s.kind == kindStream {
				n, err = writeNow(s.handle, from)
			} else {
				n, err = s.sendByCopy(from, to)
			}
			return err
		}
		if to != nil {
			err = s.retryNamed(limit, attempt)
		} else {
			err = s.retry(poll.Out, limit, attempt)
		}
		return n, err
	}
	if s.kind == kindStream && limit != 0 {
		return from.Drain(s.whole(once))
	}
	n, err := once(from)
	if err == nil && uint64(n) < from.Total() && s.HasListeners() {
		// An edge-triggered caller takes a short write for a full buffer.
		s.watch(poll.Out)
	}
	return n, err
}

func (s *socket) sendByCopy(from kernel.Buffer, to syscall.Sockaddr) (int64, error) {
	memory := scratches.Get().(*scratch)
	defer scratches.Put(memory)
	return from.Drain(func(address, size uint64) (int64, error) {
		if s.kind != kindStream && size > uint64(len(memory)) {
			return 0, errno.EMSGSIZE
		}
		bytes := memory[:min(size, uint64(len(memory)))]
		kernel.CopyIn(bytes, address)
		n, err := sendNow(s.handle, bytes, to)
		return int64(n), err
	})
}

// whole repeats a transfer until all is done. An error after the first byte cuts it short, and waits
// for the next call.
func (s *socket) whole(once func(kernel.Buffer) (int64, error)) kernel.Transfer {
	return func(address, size uint64) (done int64, err error) {
		for {
			n, err := once(kernel.Buffer{Address: address + uint64(done), Size: size - uint64(done)})
			if err != nil && done == 0 {
				return 0, err
			}
			if err == errno.ECONNRESET || err == errno.ETIMEDOUT {
				s.untold.Store(int32(errno.Of(err)))
			}
			if err != nil || n == 0 {
				return done, nil
			}
			if done += n; uint64(done) == size {
				return done, nil
			}
		}
	}
}

func (s *socket) Read(to kernel.Buffer, offset int64) (int64, error) {
	if offset >= 0 {
		return 0, errno.ESPIPE
	}
	n, _, err := s.receive(to, 0)
	return n, err
}

func (s *socket) Write(from kernel.Buffer, offset int64) (int64, error) {
	if offset >= 0 {
		return 0, errno.ESPIPE
	}
	return s.send(from, 0, nil)
}

// loadDestination is loadAddress for one that may be absent.
func loadDestination(address, length uint64) (syscall.Sockaddr, error) {
	if address == 0 || uint32(length) == 0 {
		return nil, nil
	}
	return loadAddress(address, length)
}

func (s *socket) storeSender(address, size uint64, r receipt) {
	if address == 0 {
		return
	}
	var sender []byte
	if r.from != nil && s.kind != kindStream {
		sender = encodeAddress(s.family, r.from)
	}
	storeSized(address, size, sender)
}

func (s *socket) sendTo(c kernel.Call) (int64, error) {
	to, err := loadDestination(c.Words[4], c.Words[5])
	if err != nil {
		return 0, err
	}
	return s.send(c.Buffer(), c.Int(3), to)
}

func (s *socket) receiveFrom(c kernel.Call) (int64, error) {
	n, r, err := s.receive(c.Buffer(), c.Int(3))
	if err == nil {
		s.storeSender(c.Words[4], c.Words[5], r)
	}
	return n, err
}

// A message is a struct msghdr.
type message struct {
	name             uint64
	nameLength       uint32
	parts, partCount uint64
	_, controlLength uint64
	flags            int32
}

func (m *message) buffer() (kernel.Buffer, error) {
	const mostParts = 1024
	if m.partCount > mostParts {
		return kernel.Buffer{}, errno.EMSGSIZE
	}
	return kernel.Buffer{Address: m.parts, Size: m.partCount, Many: m.partCount > 0}, nil
}

func (s *socket) sendMessage(c kernel.Call) (int64, error) {
	m := kernel.Load[message](c.Words[1])
	if m.controlLength != 0 {
		return 0, errno.EOPNOTSUPP
	}
	from, err := m.buffer()
	if err != nil {
		return 0, err
	}
	to, err := loadDestination(m.name, uint64(m.nameLength))
	if err != nil {
		return 0, err
	}
	return s.send(from, c.Int(2), to)
}

func (s *socket) receiveMessage(c kernel.Call) (int64, error) {
	m := kernel.Load[message](c.Words[1])
	to, err := m.buffer()
	if err != nil {
		return 0, err
	}
	n, r, err := s.receive(to, c.Int(2))
	if err != nil {
		return 0, err
	}
	if m.controlLength, m.flags = 0, 0; r.truncated {
		m.flags = flagTruncate
	}
	kernel.Store(c.Words[1], m)
	s.storeSender(m.name, c.Words[1]+uint64(unsafe.Offsetof(m.nameLength)), r)
	return n, nil
}
