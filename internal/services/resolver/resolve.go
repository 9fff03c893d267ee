//go:build (linux || darwin || freebsd || windows) && (amd64 || arm64)

package resolver

import (
	"cmp"
	"context"
	"errors"
	"net"
	"net/netip"
	"strconv"

	"github.com/rustgo/rustgo/internal/numbers"
	"github.com/rustgo/rustgo/internal/services/errno"
	"github.com/rustgo/rustgo/internal/services/kernel"
	"github.com/rustgo/rustgo/internal/services/sockets"
)

func init() { kernel.Provide(numbers.ServiceResolve, resolve) }

// resolve looks a name up with Go's resolver. It answers with Linux's socket addresses, each padded
// to the size of the largest. ENOENT means that there is no such name, and ENXIO no such service.
func resolve(c kernel.Call) (int64, error) {
	const numericHost, numericService = 0x4, 0x400
	host, service, family, flags := c.Text(2), c.Text(3), c.Int(4), c.Int(5)
	port, err := strconv.ParseUint(cmp.Or(service, "0"), 10, 16)
	if err != nil {
		if flags&numericService != 0 {
			return 0, errno.ENOENT
		}
		named, err := net.LookupPort("ip", service)
		if err != nil {
			return 0, errno.ENXIO
		}
		port = uint64(named)
	}
	if _, err := netip.ParseAddr(host); err != nil && flags&numericHost != 0 {
		return 0, errno.ENOENT
	}

	found, err := net.DefaultResolver.LookupIPAddr(context.Background(), host)
	if failure := new(net.DNSError); errors.As(err, &failure) && failure.IsNotFound {
		return 0, errno.ENOENT
	} else if err != nil {
		return 0, errno.EAGAIN
	}
	var answer []byte
	for _, ip := range found {
		plain, _ := netip.AddrFromSlice(ip.IP)
		its, address := sockets.EncodeIP(plain.Unmap(), int(port), zoneNumber(ip.Zone))
		if family == 0 || family == its {
			answer = append(answer, address[:]...)
		}
	}
	if len(answer) == 0 {
		return 0, errno.ENOENT
	}
	return c.Answer(string(answer), nil)
}

func zoneNumber(zone string) uint32 {
	number, err := strconv.ParseUint(cmp.Or(zone, "0"), 10, 32)
	if err != nil {
		if named, err := net.InterfaceByName(zone); err == nil {
			return uint32(named.Index)
		}
	}
	return uint32(number)
}
