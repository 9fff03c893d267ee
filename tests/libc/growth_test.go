package libc

import (
	"runtime"
	"strings"
	"testing"

	"github.com/rustgo/rustgo"
	"github.com/rustgo/rustgo/internal/foreigntest"
)

// Over 20 MB, where a stack has 3 MiB.
const levels = 20_000

func TestAStackGrowsOnDemand(t *testing.T) {
	for _, step := range []int{256 << 10, 2 << 20, 64 << 20} {
		var buffer [16]byte
		sum, visits := Grow(levels, step, buffer[:], func() uint64 {
			runtime.GC()
			return 5
		})
		if sum != levels+5 || visits != levels || buffer[15] != 7 {
			t.Errorf("in steps of %d: sum %d, %d visits, buffer %v", step, sum, visits, buffer)
		}
	}
}

func TestAGrownStackClaimsNoMoreRoomThanItHas(t *testing.T) {
	for size, most := range map[int]int{1 << 20: 1 << 20, 64 << 20: 3 << 20} {
		if room := GrowOnce(size, 64<<10); room > most || room < most-16<<10 {
			t.Errorf("a stack of %d bytes claims room for %d", size, room)
		}
	}
}

func TestAnOverflowNamesTheSizeThatStackerAskedFor(t *testing.T) {
	output, status := foreigntest.InChild(t, func() { GrowOnce(64<<20, 16<<20) })
	for _, want := range []string{"stack overflow", "has asked for a stack of 64 MiB", "raise the `stack` setting"} {
		if status != 2 || !strings.Contains(output, want) {
			t.Fatalf("want %q; got status %d and:\n%.1000s", want, status, output)
		}
	}
}

func recovered(body func()) (value any) {
	defer func() { value = recover() }()
	body()
	return nil
}

func TestPanicsComeBackFromAGrownStack(t *testing.T) {
	if p, ok := recovered(func() { GrowAndPanic(levels) }).(*rustgo.Panic); !ok || p.Message != "at the bottom" {
		t.Errorf("Rust's panic became %v", p)
	}
	if got := recovered(func() { Grow(levels, 1<<20, nil, func() uint64 { panic("from Go") }) }); got != "from Go" {
		t.Errorf("Go's panic became %v", got)
	}
}

func TestOnlyPanicsThatRustCatchesArePrintedFromAGrownStack(t *testing.T) {
	output, status := foreigntest.InChild(t, func() {
		recovered(func() { PanicOnNewStacks(false, func() {}) })
		recovered(func() { PanicOnNewStacks(false, func() { panic("from Go") }) })
		PanicOnNewStacks(true, func() {})
	})
	if status != 0 || strings.Count(output, "after the body") != 1 || strings.Contains(output, "from Go") {
		t.Errorf("status %d, and printed:\n%s", status, output)
	}
}
