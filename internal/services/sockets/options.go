//go:build (linux || darwin || freebsd || windows) && (amd64 || arm64)

package sockets

import (
	"encoding/binary"
	"sync/atomic"

	"github.com/rustgo/rustgo/internal/services/errno"
	"github.com/rustgo/rustgo/internal/services/kernel"
)

// An option is a level and a name.
type option struct{ level, name int }

// The options, as Linux numbers them, that are answered here on every system.
var (
	optionType         = option{1, 3}
	optionError        = option{1, 4}
	optionReceiveLimit = option{1, 20}
	optionSendLimit    = option{1, 21}
	optionDomain       = option{1, 39}
)

func intBytes(n int) []byte { return binary.NativeEndian.AppendUint32(nil, uint32(n)) }

// limitOf returns the word that holds o, if that is a time limit.
func (s *socket) limitOf(o option) *atomic.Int64 {
	switch o {
	case optionReceiveLimit:
		return &s.receiveLimit
	case optionSendLimit:
		return &s.sendLimit
	}
	return nil
}

func (s *socket) getOption(c kernel.Call) (int64, error) {
	if c.Words[4] == 0 {
		return 0, errno.EFAULT
	}
	o := option{c.Int(1), c.Int(2)}
	var value []byte
	switch limit := s.limitOf(o); {
	case limit != nil:
		micros := uint64(limit.Load()) / 1e3
		value = binary.NativeEndian.AppendUint64(binary.NativeEndian.AppendUint64(nil, micros/1e6), micros%1e6)
	case o == optionType:
		value = intBytes(s.kind)
	case o == optionDomain:
		value = intBytes(s.family)
	case o == optionError:
		value = intBytes(int(s.takeError()))
	default:
		return 0, s.getSystemOption(o, c.Words[3], c.Words[4])
	}
	return 0, storeOption(c.Words[3], c.Words[4], value)
}

// storeOption is storeSized for an option, whose length is that of what fits.
func storeOption(address, size uint64, value []byte) error {
	if address == 0 {
		return errno.EFAULT
	}
	storeSized(address, size, value[:min(uint32(len(value)), kernel.Load[uint32](size))])
	return nil
}

func (s *socket) setOption(c kernel.Call) (int64, error) {
	o, size := option{c.Int(1), c.Int(2)}, uint32(c.Words[4])
	if size > 0 && c.Words[3] == 0 {
		return 0, errno.EFAULT
	}
	limit := s.limitOf(o)
	if limit == nil {
		return 0, s.setSystemOption(o, c.Words[3], size)
	}
	if size < 16 {
		return 0, errno.EINVAL
	}
	// A century is as good as no limit, and cannot overflow.
	const century = 100 * 365 * 24 * 60 * 60
	switch time := kernel.Load[struct{ seconds, micros int64 }](c.Words[3]); {
	case time.micros < 0 || time.micros >= 1e6:
		return 0, errno.EDOM
	case time.seconds < 0:
		limit.Store(1)
	case time.seconds > century:
		limit.Store(0)
	default:
		limit.Store(time.seconds*1e9 + time.micros*1e3)
	}
	return 0, nil
}
