//go:build !race

// The race detector allocates, and makes sync.Pool drop what it is given.

package types

import (
	"io"
	"runtime"
	"strconv"
	"strings"
	"testing"
)

func TestAllocations(t *testing.T) {
	counter, pipe := NewCounter(0), PipeOpen()
	var text string
	var bytes []byte
	var words []string
	for name, c := range map[string]struct {
		most float64
		call func()
	}{
		"array":    {0, func() { var a, b [32]byte; Invert(&a, &b) }},
		"slice":    {0, func() { var a [32]byte; Swap(a[:4], a[4:]) }},
		"results":  {0, func() { Halves([8]byte{}); DivRem(1, 2); EchoPoint(Point{}); _, _ = ParseInt("1") }},
		"option":   {0, func() { n := uint64(0); Increment(&n, to[uint8](1)) }},
		"struct":   {0, func() { var p Padded; var n uint64; Bump(&p, &n); EchoPadded(p) }},
		"borrowed": {0, func() { var p Padded; TotalLength([]string{"a", "b"}, to("c"), &p) }},
		"method":   {0, func() { counter.Add(counter.Get()); SumCounters([]*Counter{counter}, nil) }},
		"stream":   {0, func() { var a [3]byte; _, _ = pipe.Write(a[:]); _, _ = pipe.Read(a[:]) }},
		"string":   {1, func() { text = Repeat("abc", 100) }},
		"bytes":    {1, func() { bytes = Zeros(1 << 16) }},
		"strings":  {2, func() { words = Numbers(1000) }},
		// A call with a callback allocates, but not for each time that it calls back.
		"callback": {4, func() { SumOver(100, func(i uint64) uint64 { return i }) }},
	} {
		if got := testing.AllocsPerRun(100, c.call); got > c.most {
			t.Errorf("%s: %v allocations, want at most %v", name, got, c.most)
		}
	}
	sink = list(text, bytes, words)
}

func TestACycleIsRefusedBeforeMuchIsCopied(t *testing.T) {
	label := strings.Repeat("x", 4096)
	ring := make([]Tree, 7)
	for i := range ring {
		ring[i] = Tree{Label: label, Children: []Tree{{}}, Next: &ring[(i+1)%len(ring)]}
	}
	own := []Tree{{Label: label}}
	own[0].Children = own
	for _, tree := range []Tree{ring[0], own[0]} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		refuses(t, "value", "cyclic", func() { EchoTree(tree) })
		if runtime.ReadMemStats(&after); after.TotalAlloc-before.TotalAlloc > 2<<20 {
			t.Errorf("allocated %d bytes", after.TotalAlloc-before.TotalAlloc)
		}
	}

	// Sharing is no cycle.
	shared := Chain(5)
	for range 5 {
		shared = Tree{Children: []Tree{shared, shared}, Next: to(shared)}
	}
	equal(t, EchoTree(shared), shared)
}

func heapsInUse() (inGo, inRust int64) {
	runtime.GC()
	runtime.GC()
	var g runtime.MemStats
	runtime.ReadMemStats(&g)
	return int64(g.HeapAlloc), rustHeapInUse()
}

func TestMemoryStaysFlat(t *testing.T) {
	words, serial := []string{"a", "b"}, 0
	// Fewer where tests may run in an emulator.
	panics := 20_000
	if runtime.GOOS == "linux" && runtime.GOARCH == "amd64" && !testing.Short() {
		panics = 1_000_000
	}
	for name, c := range map[string]struct {
		calls int
		call  func()
	}{
		"errors":    {1_000_000, func() { _, _ = ParseInt("x") }},
		"panics":    {panics, func() { recovered(func() { _, _ = Explode(words) }) }},
		"typed":     {30_000, func() { _ = ExpectDigit("x").Error() }},
		"borrowing": {30_000, func() { serial++; _ = ExpectName(strconv.Itoa(serial)).Error() }},
		"refusals":  {30_000, func() { _, _ = ParseInt("\xff"); recovered(func() { EchoStrings([]string{"\xff"}) }) }},
		"results":   {30_000, func() { EchoWords(words); Repeat("", 5); _, _ = Shout(words, new([]byte), true) }},
		"callbacks": {10_000, func() {
			_ = FailAfter(0, func() error { return errMine })
			MapWords("a", func(string, []byte) string { return strings.Repeat("x", 300) })
			Survives(func() { panic(1) })
			_ = NewEngine(io.Discard).Close()
		}},
	} {
		times(100, c.call)()
		goBefore, rustBefore := heapsInUse()
		times(c.calls, c.call)()
		// Any leak is at least 16 bytes for each call. Cleanups may still have to run.
		limit := int64(4 * c.calls)
		var inGo, inRust int64
		for range 100 {
			if inGo, inRust = heapsInUse(); inGo-goBefore < limit && inRust-rustBefore < limit {
				break
			}
		}
		if inGo-goBefore >= limit || inRust-rustBefore >= limit {
			t.Errorf("%s: Go's heap grew by %d bytes, and Rust's by %d", name, inGo-goBefore, inRust-rustBefore)
		}
	}
}
