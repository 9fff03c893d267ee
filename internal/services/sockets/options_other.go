//go:build (darwin || freebsd || windows) && (amd64 || arm64)

package sockets

import (
	"encoding/binary"
	"runtime"
	"syscall"

	"github.com/rustgo/rustgo/internal/services/errno"
	"github.com/rustgo/rustgo/internal/services/kernel"
)

var (
	optionReuseAddress = option{1, 2}
	optionLinger       = option{1, 13}
	optionUserTimeout  = option{6, 18}
)

// translations takes Linux's options to the system's. Their values have the same layout.
var translations = map[option]option{
	optionReuseAddress: {syscall.SOL_SOCKET, syscall.SO_REUSEADDR},
	{1, 6}:             {syscall.SOL_SOCKET, syscall.SO_BROADCAST},
	{1, 7}:             {syscall.SOL_SOCKET, syscall.SO_SNDBUF},
	{1, 8}:             {syscall.SOL_SOCKET, syscall.SO_RCVBUF},
	{1, 9}:             {syscall.SOL_SOCKET, syscall.SO_KEEPALIVE},
	{1, 15}:            {syscall.SOL_SOCKET, reusePortOption},
	{1, 30}:            {syscall.SOL_SOCKET, 0x2}, // SO_ACCEPTCONN

	{6, 1}: {syscall.IPPROTO_TCP, syscall.TCP_NODELAY},
	{6, 4}: {syscall.IPPROTO_TCP, keepIdleOption},
	{6, 5}: {syscall.IPPROTO_TCP, keepIntervalOption},
	{6, 6}: {syscall.IPPROTO_TCP, keepCountOption},

	{0, 1}:  {syscall.IPPROTO_IP, syscall.IP_TOS},
	{0, 2}:  {syscall.IPPROTO_IP, syscall.IP_TTL},
	{0, 32}: {syscall.IPPROTO_IP, syscall.IP_MULTICAST_IF},
	{0, 33}: {syscall.IPPROTO_IP, syscall.IP_MULTICAST_TTL},
	{0, 34}: {syscall.IPPROTO_IP, syscall.IP_MULTICAST_LOOP},
	{0, 35}: {syscall.IPPROTO_IP, syscall.IP_ADD_MEMBERSHIP},
	{0, 36}: {syscall.IPPROTO_IP, syscall.IP_DROP_MEMBERSHIP},

	{41, 16}: {syscall.IPPROTO_IPV6, syscall.IPV6_UNICAST_HOPS},
	{41, 17}: {syscall.IPPROTO_IPV6, syscall.IPV6_MULTICAST_IF},
	{41, 18}: {syscall.IPPROTO_IPV6, syscall.IPV6_MULTICAST_HOPS},
	{41, 19}: {syscall.IPPROTO_IPV6, syscall.IPV6_MULTICAST_LOOP},
	{41, 20}: {syscall.IPPROTO_IPV6, syscall.IPV6_JOIN_GROUP},
	{41, 21}: {syscall.IPPROTO_IPV6, syscall.IPV6_LEAVE_GROUP},
	{41, 26}: {syscall.IPPROTO_IPV6, syscall.IPV6_V6ONLY},
}

// missing stands for an option that the system lacks.
const missing = -1

// onlyRemembered reports an option that the system is not told of. Windows can always bind again after
// a close, and its SO_REUSEADDR would take a port from another program.
func onlyRemembered(o option) bool {
	return hints[o] || runtime.GOOS == "windows" && o == optionReuseAddress
}

// hints only tune Linux. A crate sets them unasked, as it believes that it is there, and gives up if that fails.
var hints = map[option]bool{
	{0, 24}: true, // IP_BIND_ADDRESS_NO_PORT
	{1, 12}: true, // SO_PRIORITY
	{1, 46}: true, // SO_BUSY_POLL
	{6, 3}:  true, // TCP_CORK
	{6, 9}:  true, // TCP_DEFER_ACCEPT
	{6, 12}: true, // TCP_QUICKACK
	{6, 23}: true, // TCP_FASTOPEN
	{6, 25}: true, // TCP_NOTSENT_LOWAT
	{6, 30}: true, // TCP_FASTOPEN_CONNECT
}

// setUserTimeout limits how long sent data may go unacknowledged, in whole seconds. On a release of
// the system that cannot do so, the usual limit stays.
func (s *socket) setUserTimeout(milliseconds uint32) {
	if _, wasSet := s.remembered.Load(optionUserTimeout); wasSet || milliseconds != 0 {
		_ = setBytes(s.handle, syscall.IPPROTO_TCP, unacknowledgedOption, intBytes((int(milliseconds)+999)/1000))
	}
}

func (s *socket) getSystemOption(o option, address, size uint64) error {
	value, err := s.valueOf(o)
	if err != nil {
		return err
	}
	return storeOption(address, size, value)
}

func (s *socket) valueOf(o option) ([]byte, error) {
	if o == optionLinger || o == optionUserTimeout || onlyRemembered(o) {
		if value, ok := s.remembered.Load(o); ok {
			return value.([]byte), nil
		}
		if o == optionLinger {
			return make([]byte, 8), nil
		}
		return intBytes(0), nil
	}
	native, ok := translations[o]
	if !ok || native.name == missing {
		return nil, errno.ENOPROTOOPT
	}
	value, err := getInt(s.handle, native.level, native.name)
	return intBytes(value), err
}

func (s *socket) setSystemOption(o option, address uint64, size uint32) (err error) {
	const largest = 20 // struct ipv6_mreq
	value := make([]byte, min(size, largest))
	kernel.CopyIn(value, address)
	switch native, ok := translations[o]; {
	case o == optionLinger && len(value) < 8, o == optionUserTimeout && len(value) < 4:
		return errno.EINVAL
	case o == optionLinger:
		on, seconds := binary.NativeEndian.Uint32(value), binary.NativeEndian.Uint32(value[4:])
		err = setBytes(s.handle, syscall.SOL_SOCKET, lingerOption, lingerBytes(on, seconds))
	case o == optionUserTimeout:
		s.setUserTimeout(binary.NativeEndian.Uint32(value))
	case onlyRemembered(o):
	case !ok || native.name == missing:
		return errno.ENOPROTOOPT
	default:
		return setBytes(s.handle, native.level, native.name, value)
	}
	if err == nil {
		s.remembered.Store(o, value)
	}
	return err
}
