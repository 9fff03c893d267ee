//go:build !((linux || darwin || freebsd || windows) && (amd64 || arm64))

package services

// Serve is never called: no image runs on this system.
func Serve(Guest, *Request) { panic("rustgo: no services on this system") }
