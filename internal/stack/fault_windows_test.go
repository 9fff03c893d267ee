//go:build amd64 || arm64

package stack_test

import (
	"testing"

	ft "github.com/rustgo/rustgo/internal/foreigntest"
	"github.com/rustgo/rustgo/internal/stack"
)

func TestFaultInsideSyscallN(t *testing.T) {
	expectFatal(t, func(p *stack.Pool) {
		ft.Disturb(t)
		for range 50000 {
			ft.CallThroughSyscall(p, ft.Dig, 100<<10)
		}
		ft.CallThroughSyscall(p, ft.Dig, 1<<30)
	}, []string{"RUSTGO_DEBUG=fail=all"}, "stack overflow", advice)
}
