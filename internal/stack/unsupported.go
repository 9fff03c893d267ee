//go:build !((linux || darwin || windows || freebsd) && (amd64 || arm64))

package stack

import (
	"errors"
	"runtime"
)

func catchFaults() {}

func claimFree(*Pool) *Stack { return nil }

func mapStack(size, guard, mask uintptr) (uintptr, error) {
	return 0, errors.New("foreign stacks are not available on " + runtime.GOOS + "/" + runtime.GOARCH)
}

func discardPages(address, size uintptr) {}
