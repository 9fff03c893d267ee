//go:build goexperiment.runtimesecret

package calls

import (
	"runtime"
	"runtime/secret"
	"syscall"
	"testing"
)

// A signal inside secret.Do has the runtime erase the signal stack at the next system call.
func TestGivingWayAfterASecret(t *testing.T) {
	givesWay(t, func(gate uint64) bool {
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		secret.Do(func() { _ = syscall.Tgkill(syscall.Getpid(), syscall.Gettid(), syscall.SIGURG) })
		return LongInline(gate, []byte{1}) == 1
	}, func() {})
}
