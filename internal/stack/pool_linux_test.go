//go:build amd64 || arm64

package stack_test

import (
	"fmt"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/rustgo/rustgo/internal/foreigntest"
	"github.com/rustgo/rustgo/internal/stack"
)

// addressSpace adds up the process's mappings.
func addressSpace(t *testing.T) (total uintptr) {
	maps, err := os.ReadFile("/proc/self/maps")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(maps)) {
		var start, end uintptr
		if _, err := fmt.Sscanf(line, "%x-%x", &start, &end); err != nil {
			t.Fatal(err)
		}
		total += end - start
	}
	return total
}

func TestAlignmentCostsNoAddressSpace(t *testing.T) {
	const count, size = 200, 8 << 20
	p := stack.NewPool(size)
	before := addressSpace(t)
	for range count {
		p.Acquire()
	}
	if grown := addressSpace(t) - before; grown > count*size*5/4 {
		t.Errorf("%d stacks took %d MiB", count, grown>>20)
	}
}

func TestStackInConstantUseIsTrimmed(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	p := stack.NewPool(1 << 20)
	p.Unregister()
	s := p.Acquire()
	foreigntest.Call(s, foreigntest.Dig, 900<<10, 1)
	s.Release()
	p.SweepAll()
	if !painted(s) {
		t.Fatal("the first sweep must only mark")
	}
	foreigntest.CallFast(p, foreigntest.Dig, 1024, 1)
	if painted(s) || s.Busy != 0 {
		t.Errorf("kept its pages: %v; Busy: %d", painted(s), s.Busy)
	}
}
