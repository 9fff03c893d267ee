//go:build (linux || darwin || windows || freebsd) && (amd64 || arm64)

package wait

// functions holds the addresses of the assembly routines.
var functions struct{ post, awaited uintptr }
