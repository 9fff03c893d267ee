//go:build (linux || darwin || freebsd) && (amd64 || arm64)

package process

import (
	"syscall"

	"github.com/rustgo/rustgo/internal/numbers"
	"github.com/rustgo/rustgo/internal/services/kernel"
)

// This is not in package files, because std's backtraces make nearly every image ask.
func init() {
	kernel.Provide(numbers.ServiceGetDirectory, func(c kernel.Call) (int64, error) { return c.Answer(syscall.Getwd()) })
}
