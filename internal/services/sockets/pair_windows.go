//go:build amd64 || arm64

package sockets

import (
	"bytes"
	"errors"
	"syscall"
	"time"

	"github.com/rustgo/rustgo/internal/services/errno"
	"github.com/rustgo/rustgo/internal/services/poll"
)

// openPair joins two sockets over the loopback interface, as Windows has no socketpair.
func openPair(kind int) (pair [2]handle, err error) {
	if kind != kindStream && kind != kindDatagram {
		return pair, errno.ESOCKTNOSUPPORT
	}
	var addresses [2]syscall.Sockaddr
	pair = [2]handle{syscall.InvalidHandle, syscall.InvalidHandle}
	defer func() {
		if err != nil {
			syscall.Closesocket(pair[0])
			syscall.Closesocket(pair[1])
		}
	}()
	for i := range pair {
		if pair[i], addresses[i], err = openOnLoopback(kind); err != nil {
			return pair, err
		}
	}
	if kind == kindDatagram {
		return pair, errors.Join(syscall.Connect(pair[0], addresses[1]), syscall.Connect(pair[1], addresses[0]))
	}

	listener := pair[1]
	if err = syscall.Listen(listener, 1); err != nil {
		return pair, err
	}
	client := adopt(pair[0], familyIPv4, kindStream)
	if err = client.connectNow(addresses[1]); err != nil && err != errno.EINPROGRESS {
		return pair, err
	}
	defer syscall.Closesocket(listener)
	if pair[1], err = acceptOnly(listener, addresses[0]); err != nil {
		return pair, err
	}
	if !awaitBriefly(func() bool { return client.pollNow()&poll.Out != 0 }) {
		return pair, errno.ETIMEDOUT
	}
	noDelay := func(h handle) error { return syscall.SetsockoptInt(h, syscall.IPPROTO_TCP, syscall.TCP_NODELAY, 1) }
	return pair, errors.Join(noDelay(pair[0]), noDelay(pair[1]))
}

func openOnLoopback(kind int) (h handle, address syscall.Sockaddr, err error) {
	if h, err = open(syscall.AF_INET, kind, 0); err == nil {
		err = syscall.Bind(h, &syscall.SockaddrInet4{Addr: [4]byte{127, 0, 0, 1}})
	}
	if err == nil {
		address, err = syscall.Getsockname(h)
	}
	return h, address, err
}

// acceptOnly turns away any other program that finds the port first.
func acceptOnly(listener handle, wanted syscall.Sockaddr) (h handle, err error) {
	if !awaitBriefly(func() bool {
		var peer syscall.Sockaddr
		if h, peer, err = acceptNow(listener); err != nil {
			return err != errWouldBlock
		}
		if bytes.Equal(encodeAddress(familyIPv4, peer), encodeAddress(familyIPv4, wanted)) {
			return true
		}
		syscall.Closesocket(h)
		return false
	}) {
		return syscall.InvalidHandle, errno.ETIMEDOUT
	}
	return h, err
}

// awaitBriefly is for what the loopback interface nearly always has done already.
func awaitBriefly(done func() bool) bool {
	for range 10_000 {
		if done() {
			return true
		}
		time.Sleep(time.Millisecond)
	}
	return false
}
