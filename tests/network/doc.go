// Package network is generated from a crate that uses sockets through std, libc and Tokio. It is
// apart from package std because it imports net, which can turn cgo on.
package network

//go:generate go tool rustgo generate
