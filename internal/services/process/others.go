//go:build (linux || darwin || freebsd || windows) && (amd64 || arm64)

package process

import (
	"os"

	"github.com/rustgo/rustgo/internal/numbers"
	"github.com/rustgo/rustgo/internal/services/kernel"
)

// These serve mutexes that are shared with other processes.
func init() {
	kernel.Provide(numbers.ServiceRealm, func(c kernel.Call) (int64, error) {
		return c.AnswerWords([6]uint64{uint64(os.Getpid()), uint64(realm())})
	})
	kernel.Provide(numbers.ServiceHasEnded, func(c kernel.Call) (int64, error) {
		if hasEnded(c.Int(0)) {
			return 1, nil
		}
		return 0, nil
	})
	kernel.Provide(numbers.ServiceWakeOthers, func(c kernel.Call) (int64, error) {
		wakeOthers(uintptr(c.Words[0]))
		return 0, nil
	})
}
