//go:build (linux || darwin || freebsd || windows) && (amd64 || arm64)

package sockets

import (
	"cmp"
	"encoding/binary"
	"net/netip"
	"strings"
	"syscall"

	"github.com/rustgo/rustgo/internal/services/errno"
	"github.com/rustgo/rustgo/internal/services/kernel"
)

// The sizes of Linux's sockaddr_in, sockaddr_in6 and sockaddr_un. Each starts with two bytes of family.
const sizeIPv4, sizeIPv6, sizeUnix = 16, 28, 110

// loadAddress reads one of Linux's socket addresses.
func loadAddress(address, length uint64) (syscall.Sockaddr, error) {
	var memory [sizeUnix]byte
	raw := memory[:min(uint32(length), sizeUnix)]
	if address == 0 || len(raw) < 2 {
		return nil, errno.EINVAL
	}
	kernel.CopyIn(raw, address)
	port := int(binary.BigEndian.Uint16(memory[2:]))
	switch family := binary.NativeEndian.Uint16(raw); {
	case family == familyUnix:
		return &syscall.SockaddrUnix{Name: unixName(string(raw[2:]))}, nil
	case family == familyIPv4 && len(raw) >= sizeIPv4:
		return &syscall.SockaddrInet4{Port: port, Addr: [4]byte(raw[4:])}, nil
	case family == familyIPv6 && len(raw) >= sizeIPv6:
		return &syscall.SockaddrInet6{Port: port, Addr: [16]byte(raw[8:]), ZoneId: binary.NativeEndian.Uint32(raw[24:])}, nil
	case family == familyIPv4 || family == familyIPv6:
		return nil, errno.EINVAL
	}
	return nil, errno.EAFNOSUPPORT
}

// unixName turns sun_path into Go's form, in which "@" starts a name in Linux's abstract space.
func unixName(path string) string {
	if name, abstract := strings.CutPrefix(path, "\x00"); abstract {
		return "@" + name
	}
	if path, _, _ = strings.Cut(path, "\x00"); strings.HasPrefix(path, "@") {
		return "./" + path
	}
	return path
}

// encodeAddress returns Linux's form of an address. nil gives that of a socket without one.
func encodeAddress(family int, address syscall.Sockaddr) []byte {
	raw := binary.NativeEndian.AppendUint16(make([]byte, 0, sizeUnix), uint16(family))
	switch family {
	case familyIPv4:
		a, _ := address.(*syscall.SockaddrInet4)
		a = cmp.Or(a, new(syscall.SockaddrInet4))
		return append(binary.BigEndian.AppendUint16(raw, uint16(a.Port)), a.Addr[:]...)[:sizeIPv4]
	case familyIPv6:
		a, _ := address.(*syscall.SockaddrInet6)
		a = cmp.Or(a, new(syscall.SockaddrInet6))
		raw = append(binary.BigEndian.AppendUint16(raw, uint16(a.Port))[:8], a.Addr[:]...)
		return binary.NativeEndian.AppendUint32(raw, a.ZoneId)
	}
	a, _ := address.(*syscall.SockaddrUnix)
	switch {
	case a == nil || a.Name == "" || a.Name == "@":
		return raw
	case a.Name[0] == '@':
		return append(append(raw, 0), a.Name[1:]...)
	}
	return append(append(raw, a.Name...), 0)
}

// EncodeIP returns Linux's family and socket address for ip, padded to the size of the larger kind.
func EncodeIP(ip netip.Addr, port int, zone uint32) (family int, address [sizeIPv6]byte) {
	if ip.Is4() {
		copy(address[:], encodeAddress(familyIPv4, &syscall.SockaddrInet4{Port: port, Addr: ip.As4()}))
		return familyIPv4, address
	}
	return familyIPv6, [sizeIPv6]byte(encodeAddress(familyIPv6, &syscall.SockaddrInet6{Port: port, Addr: ip.As16(), ZoneId: zone}))
}

// storeSized writes what fits of value at address, unless that is 0. The socklen_t at size gives the
// room there, and gets the value's whole length.
func storeSized(address, size uint64, value []byte) {
	if address != 0 && size != 0 {
		kernel.CopyOut(address, value[:min(uint32(len(value)), kernel.Load[uint32](size))])
		kernel.Store(size, uint32(len(value)))
	}
}
