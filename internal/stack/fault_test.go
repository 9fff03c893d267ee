//go:build (linux || darwin || windows || freebsd) && (amd64 || arm64)

package stack_test

import (
	"errors"
	"os"
	"os/signal"
	"runtime"
	"strings"
	"syscall"
	"testing"

	ft "github.com/rustgo/rustgo/internal/foreigntest"
	"github.com/rustgo/rustgo/internal/stack"
)

const advice = "Ask for a larger stack."

func faultPool() *stack.Pool {
	p := stack.NewPool(128 << 10)
	p.Advice = advice
	stack.RegisterCode(ft.Load, ft.Load+8, func(uintptr) string { return "crate::load" })
	stack.RegisterCode(ft.Trap, ft.Trap+8, nil)
	return p
}

// goCaller must appear in every report.
//
//go:noinline
func goCaller(body func(p *stack.Pool)) {
	defer func() { println("deferred functions ran:", recover() != nil) }()
	body(faultPool())
}

func expectFatal(t *testing.T, body func(p *stack.Pool), settings []string, want ...string) {
	t.Helper()
	output, status := ft.InChild(t, func() { goCaller(body) }, settings...)
	_, report, _ := strings.Cut(output, "fatal error: rustgo: ")
	message, tracebacks, _ := strings.Cut(report, "\n\n")
	first, _, _ := strings.Cut(tracebacks, "\n\n")
	ok := status == 2 && strings.Contains(first, "stack_test.goCaller") && !strings.Contains(output, "deferred functions ran")
	for _, text := range want {
		ok = ok && strings.Contains(message, text)
	}
	if !ok {
		t.Errorf("want status 2, goCaller and %q; got status %d:\n%s", want, status, output)
	}
}

func TestFaults(t *testing.T) {
	illegal, trap, division := "SIGILL", "SIGTRAP", "SIGFPE"
	if runtime.GOOS == "windows" {
		illegal, trap, division = "illegal instruction", "breakpoint", "division by zero"
	}
	overflow := []string{"stack overflow in foreign code", "128 KiB", advice}
	wild := []string{"at address 0x1230 in crate::load"}
	type fault struct {
		name     string
		function uintptr
		argument uintptr
		want     []string
	}
	faults := []fault{
		{"overflow", ft.Dig, 1 << 30, overflow},
		{"wild", ft.Load, 0x1230, wild},
		{"illegal", ft.Illegal, 0, []string{illegal}},
		{"trap", ft.Trap, 0, []string{trap, "foreign code"}},
	}
	if runtime.GOARCH == "amd64" {
		faults = append(faults, fault{"division", ft.Divide, 0, []string{division}})
	}
	for _, f := range faults {
		fast := func(p *stack.Pool) { ft.CallFast(p, f.function, f.argument) }
		blocking := func(p *stack.Pool) { ft.CallBlocking(p, f.function, f.argument) }
		t.Run(f.name, func(t *testing.T) { expectFatal(t, fast, nil, f.want...) })
		t.Run(f.name+"-blocking", func(t *testing.T) { expectFatal(t, blocking, nil, f.want...) })
		t.Run(f.name+"-unchecked", func(t *testing.T) {
			expectFatal(t, blocking, []string{"RUSTGO_DEBUG=fail=all"}, f.want...)
		})
	}
	t.Run("direct", func(t *testing.T) {
		expectFatal(t, func(*stack.Pool) { ft.Call(nil, ft.Load, 0x1230) }, nil, wild...)
	})
	t.Run("disturbed", func(t *testing.T) {
		expectFatal(t, func(p *stack.Pool) {
			ft.Disturb(t)
			for range 10000 {
				ft.CallBlocking(p, ft.Dig, 64<<10, 1)
			}
			ft.CallBlocking(p, ft.Dig, 1<<30)
		}, nil, overflow...)
	})
	t.Run("after-os-signal", func(t *testing.T) {
		expectFatal(t, func(p *stack.Pool) {
			signal.Notify(make(chan os.Signal, 1))
			signal.Ignore(syscall.SIGSEGV, syscall.SIGBUS)
			signal.Reset()
			ft.CallFast(p, ft.Dig, 1<<30)
		}, nil, overflow...)
	})
}

func TestFailureToMap(t *testing.T) {
	defer func() {
		if err, _ := recover().(error); !errors.Is(err, stack.ErrExhausted) {
			t.Errorf("got %v", err)
		}
	}()
	stack.NewPool(1 << 60).Acquire()
}

var (
	nowhere *int
	zero    int
)

func TestGoKeepsItsOwnFaults(t *testing.T) {
	faultPool().Acquire()
	for want, body := range map[string]func(){
		"nil pointer":    func() { zero = *nowhere },
		"divide by zero": func() { zero = 1 / zero },
	} {
		func() {
			defer func() {
				if err, ok := recover().(runtime.Error); !ok || !strings.Contains(err.Error(), want) {
					t.Errorf("got %v, want %s", err, want)
				}
			}()
			body()
		}()
	}
}

func TestFaultWithoutMarkIsLeftToGo(t *testing.T) {
	output, status := ft.InChild(t, func() {
		faultPool()
		ft.CallUnmarked(nil, ft.Trap)
	})
	if status == 0 || strings.Contains(output, "rustgo: ") {
		t.Errorf("status %d:\n%s", status, output)
	}
}
