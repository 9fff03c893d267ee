//go:build !((linux || darwin || windows || freebsd) && (amd64 || arm64))

package wait

// No image runs on this platform, so nothing is ever posted.
var functions struct{ post, awaited uintptr }
