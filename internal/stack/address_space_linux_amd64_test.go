//go:build !race

package stack_test

import (
	"runtime"
	"testing"

	"github.com/rustgo/rustgo/internal/foreigntest"
)

// The race detector needs several times the room that is left for Go.
func TestStacksLeaveAddressSpace(t *testing.T) {
	foreigntest.PassInChild(t, func() {
		foreigntest.LimitAddressSpace(t, 1<<30)
		exhaust(t, 8<<20, "ulimit -v")
		runtime.KeepAlive(make([]byte, 100<<20))
	}, "MALLOC_ARENA_MAX=1")
}
