//go:build !((linux || darwin || windows || freebsd) && (amd64 || arm64))

package call

import "github.com/rustgo/rustgo/internal/stack"

// No image has assembly for this platform, so none ever starts.

var routines struct{ slow, finish, late, pause, rejoin, seat uintptr }

const markOffset = 0

func switchTo(*stack.Stack, uintptr) { stack.Fatal("this platform has no Rust stacks") }

func makeRoom() {}
