// Package directcgo calls a C function for about the price of a Go call.
//
// C runs on an 8 MiB stack with a guard page. The scheduler and the collector wait
// for the call, so keep it short, and C must not call Go: package cgocall has
// neither limit. For functions of other signatures, see cmd/directcgo.
//
// On amd64 and arm64 under Linux, macOS and Windows the package is assembly and
// needs no cgo. Elsewhere it calls package cgocall.
package directcgo
