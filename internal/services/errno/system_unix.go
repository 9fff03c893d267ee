//go:build (linux || darwin || freebsd) && (amd64 || arm64)

package errno

var windows []pair
