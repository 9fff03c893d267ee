package calls

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"math/bits"
	"strings"
	"testing"

	"github.com/rustgo/rustgo"
)

type way struct {
	name string
	add  func(a, b uint64) uint64
	wide func(a, b, c, d, e, f, g, h, i uint64, j *[1]byte, k, l, m, n, o, p uint64, q []byte, r float64, s int8) (uint64, uint64)
	many func(a uint64) (_, _, _, _, _, _, _, _ uint64)
	fill func(buffer *[32]byte, value byte)
	copy func(to, from []byte)
	// onStack calls fill and copy by name, so that their buffers do not escape.
	onStack func() [32]byte
}

var ways = []way{
	{"leaf", AddLeaf, WideLeaf, ManyLeaf, FillLeaf, CopyLeaf, func() (b [32]byte) { FillLeaf(&b, 7); b[0] = 1; CopyLeaf(b[1:4], b[:3]); return }},
	{"direct", AddDirect, WideDirect, ManyDirect, FillDirect, CopyDirect, func() (b [32]byte) { FillDirect(&b, 7); b[0] = 1; CopyDirect(b[1:4], b[:3]); return }},
	{"switched", AddSwitched, WideSwitched, ManySwitched, FillSwitched, CopySwitched, func() (b [32]byte) { FillSwitched(&b, 7); b[0] = 1; CopySwitched(b[1:4], b[:3]); return }},
	{"auto", AddAuto, WideAuto, ManyAuto, FillAuto, CopyAuto, func() (b [32]byte) { FillAuto(&b, 7); b[0] = 1; CopyAuto(b[1:4], b[:3]); return }},
	{"blocking", AddBlocking, WideBlocking, ManyBlocking, FillBlocking, CopyBlocking, func() (b [32]byte) { FillBlocking(&b, 7); b[0] = 1; CopyBlocking(b[1:4], b[:3]); return }},
	{"paused", AddPaused, WidePaused, ManyPaused, FillPaused, CopyPaused, func() (b [32]byte) { FillPaused(&b, 7); b[0] = 1; CopyPaused(b[1:4], b[:3]); return }},
}

// eachWay runs a test often enough to go from the slow path to the stub.
func eachWay(t *testing.T, test func(t *testing.T, w way)) {
	for _, w := range ways {
		t.Run(w.name, func(t *testing.T) {
			for i := 0; i < 200 && !t.Failed(); i++ {
				test(t, w)
			}
		})
	}
}

func mix(words ...uint64) (sum uint64) {
	for _, word := range words {
		sum = bits.RotateLeft64(sum, 7)*31 ^ word
	}
	return sum
}

func panicOf(f func()) (value any) {
	defer func() { value = recover() }()
	f()
	return nil
}

func wantRefusal(t *testing.T, argument string, f func()) {
	t.Helper()
	var refusal *rustgo.ArgumentError
	if err, _ := panicOf(f).(error); !errors.As(err, &refusal) || !strings.Contains(err.Error(), argument) {
		t.Errorf("got %v, want a refusal of %s", err, argument)
	}
}

func TestEveryWordArrives(t *testing.T) {
	eachWay(t, func(t *testing.T, w way) {
		if got := w.add(math.MaxUint64, 43); got != 42 {
			t.Errorf("add: got %d", got)
		}
		first, rest := w.wide(1, 2, 3, 4, 5, 6, 7, 8, 9, &[1]byte{10}, 11, 12, 13, 14, 15, 16, make([]byte, 17), 18.5, -1)
		if first != mix(1, 2, 3, 4, 5, 6, 7, 8, 9) || rest != mix(10, 11, 12, 13, 14, 15, 16, 17, math.Float64bits(18.5), math.MaxUint64) {
			t.Errorf("wide: got %#x, %#x", first, rest)
		}
		a, b, c, d, e, f, g, h := w.many(100)
		if got := [...]uint64{a, b, c, d, e, f, g, h}; got != [...]uint64{100, 101, 102, 103, 104, 105, 106, 107} {
			t.Errorf("many: got %v", got)
		}
	})
}

func TestNilIsRefused(t *testing.T) {
	eachWay(t, func(t *testing.T, w way) {
		w.fill(new([32]byte), 1)
		wantRefusal(t, "buffer", func() { w.fill(nil, 1) })
		wantRefusal(t, "j", func() { w.wide(1, 2, 3, 4, 5, 6, 7, 8, 9, nil, 11, 12, 13, 14, 15, 16, nil, 0, 0) })
		w.copy(nil, nil)
	})
}

func TestInputIsReadFirst(t *testing.T) {
	want := [32]byte(append([]byte{1, 1}, bytes.Repeat([]byte{7}, 30)...))
	eachWay(t, func(t *testing.T, w way) {
		if got := w.onStack(); got != want {
			t.Errorf("on the stack: got %v", got)
		}
		b := []byte{1, 2, 3, 4, 5}
		if w.copy(b[1:], b); !bytes.Equal(b, []byte{1, 1, 2, 3, 4}) {
			t.Errorf("on the heap: got %v", b)
		}
	})
}

func TestOverlappingOutputsOnTheStackAreRefused(t *testing.T) {
	b := [4]byte{1, 2, 3, 4}
	wantRefusal(t, "b", func() { SwapBlocking(b[:2], b[1:]) })
	if SwapBlocking(b[:2], b[2:]); b != [4]byte{3, 4, 1, 2} {
		t.Errorf("got %v", b)
	}
}

func TestLargeBufferOnTheStack(t *testing.T) {
	var to, from [2 << 20]byte
	from[len(from)-1] = 9
	if CopyBlocking(to[:], from[:]); to != from {
		t.Error("the copy differs")
	}
}

func TestStackBuffersDoNotAllocate(t *testing.T) {
	allocations := testing.AllocsPerRun(100, func() {
		var a, b [32]byte
		FillLeaf(&a, 1)
		FillDirect(&a, 1)
		FillSwitched(&a, 1)
		FillAuto(&a, 1)
		FillBlocking(&a, 1)
		CopyLeaf(a[:], b[:])
		CopyDirect(a[:], b[:])
		CopySwitched(a[:], b[:])
		CopyAuto(a[:], b[:])
		CopyBlocking(a[:], b[:])
	})
	if allocations != 0 {
		t.Errorf("got %v allocations", allocations)
	}
}

func TestRustKeepsItsRegistersWhilePaused(t *testing.T) {
	var integers, floatBits [10]uint64
	var floats [10]float64
	for i := range integers {
		integers[i] = 12345 + uint64(i)
		floats[i] = float64(integers[i] % 1000)
	}
	for range 20 {
		for i := range integers {
			integers[i] = integers[i]*3 ^ integers[(i+1)%10]
			floats[i] += floats[(i+1)%10]
		}
	}
	for i, f := range floats {
		floatBits[i] = math.Float64bits(f)
	}
	for range 3 {
		if got, want := KeepRegisters(12345, 20), mix(integers[:]...)^mix(floatBits[:]...); got != want {
			t.Errorf("got %#x, want %#x", got, want)
		}
	}
}

func TestPanicCarriesMessagePlaceAndBacktrace(t *testing.T) {
	for range 100 {
		if got := EvenOrPanic(2); got != 2 {
			t.Fatalf("got %d", got)
		}
		p, ok := panicOf(func() { EvenOrPanic(3) }).(*rustgo.Panic)
		if !ok || p.Message != "3 is odd" || !strings.Contains(p.Error(), fmt.Sprintf("src/ways.rs:%d", p.Line)) {
			t.Fatalf("got %v", p)
		}
		want := fmt.Sprintf("calls::ways::require_even\n\tsrc/ways.rs:%d\n", p.Line)
		if !strings.HasPrefix(p.Backtrace(), want) || !strings.Contains(fmt.Sprintf("%+v", p), "even_or_panic") {
			t.Fatalf("the backtrace should start with\n%sand name the export; got\n%s", want, p.Backtrace())
		}
	}
}

// The stub runs a copy of the shim, and the panic starts from that.
func TestPanicOfAShortShim(t *testing.T) {
	for range 100 {
		for _, add := range []func(a, b uint64) uint64{AddChecked, AddCopied, AddCounted} {
			if got := add(1, 2); got != 3 {
				t.Fatalf("got %d", got)
			}
			if p, ok := panicOf(func() { add(math.MaxUint64, 1) }).(*rustgo.Panic); !ok || p.Message != "overflow" {
				t.Fatalf("got %v", p)
			}
		}
	}
}
