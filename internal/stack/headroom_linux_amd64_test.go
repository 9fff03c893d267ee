package stack_test

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/rustgo/rustgo/internal/foreigntest"
	"github.com/rustgo/rustgo/internal/stack"
)

// addMappings splits a new region into about n.
func addMappings(t *testing.T, n int) {
	page := os.Getpagesize()
	region, err := syscall.Mmap(-1, 0, n*page, syscall.PROT_NONE, syscall.MAP_PRIVATE|syscall.MAP_ANON)
	for i := 0; i < n && err == nil; i += 2 {
		err = syscall.Mprotect(region[i*page:][:page], syscall.PROT_READ)
	}
	if err != nil {
		t.Fatal(err)
	}
}

// exhaust checks that pools run out together, say why, and use every stack that becomes free.
func exhaust(t *testing.T, size uintptr, limit string) {
	other, p := stack.NewPool(size), stack.NewPool(size)
	other.Acquire()
	var held []*stack.Stack
	s, err := p.TryAcquire()
	for ; err == nil; s, err = p.TryAcquire() {
		held = append(held, s)
	}
	count := fmt.Sprintf("beside %d others", len(held)+1)
	if text := err.Error(); !errors.Is(err, stack.ErrExhausted) || !strings.Contains(text, count) || !strings.Contains(text, limit) {
		t.Errorf("got %q, want %q and %q in it", err, count, limit)
	}
	for _, s := range []*stack.Stack{held[0], held[len(held)/2]} {
		if s.Release(); p.Acquire() != s {
			t.Error("a free stack was not found")
		}
	}
}

func TestStacksLeaveMappings(t *testing.T) {
	foreigntest.PassInChild(t, func() {
		var most int
		text, err := os.ReadFile("/proc/sys/vm/max_map_count")
		if _, _ = fmt.Sscan(string(text), &most); err != nil {
			t.Fatal(err)
		}
		addMappings(t, most-most/16-4000)
		exhaust(t, 64<<10, "vm.max_map_count")
		addMappings(t, most/20)
	})
}
