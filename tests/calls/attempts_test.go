package calls

import (
	"strings"
	"testing"

	"github.com/rustgo/rustgo"
)

var primes = [8]uint64{2, 3, 5, 7, 11, 13, 17, 19}

// atEachDepth runs a test with less and less of the goroutine's stack left, and at each alignment.
func atEachDepth(t *testing.T, test func()) {
	var descend func(int)
	descend = func(levels int) {
		if levels == 0 {
			test()
		} else {
			descend(levels - 1)
		}
	}
	for levels := 0; levels < 200 && !t.Failed(); levels++ {
		done := make(chan bool)
		go func() { defer close(done); descend(levels) }()
		<-done
	}
}

func TestAnAttemptThatPanicsStartsOver(t *testing.T) {
	for range 50 {
		for index, want := range primes {
			if got := Prime(index); got != want {
				t.Fatalf("Prime(%d) = %d", index, got)
			}
		}
		p, ok := panicOf(func() { Prime(8) }).(*rustgo.Panic)
		if !ok || !strings.HasSuffix(p.Message, "the index is 8") || !strings.Contains(p.Backtrace(), "prime\n\tsrc/attempts.rs:") {
			t.Fatalf("got %+v", p)
		}
		wantRefusal(t, "index: -3 is negative", func() { Prime(-3) })
		if got := ToFahrenheit(100); got != 212 {
			t.Fatalf("got %v", got)
		}
		if p, ok := panicOf(func() { ToFahrenheit(-300) }).(*rustgo.Panic); !ok || p.Message != "below absolute zero" {
			t.Fatalf("got %v", p)
		}
	}
}

func TestAnAttemptLeavesTheArgumentsToStartOverWith(t *testing.T) {
	atEachDepth(t, func() {
		if got, err := Subtract(5, 3); got != 2 || err != nil {
			t.Errorf("got %d, %v", got, err)
		}
		if got, err := Subtract(3, 5); got != 0 || err == nil || err.Error() != "5 is more than 3" {
			t.Errorf("got %d, %v", got, err)
		}
		if got := MixOrCall(2, 3, 4, 5, 6, 7); got != mix(4, 9, 16, 25, 36, 49) {
			t.Errorf("without the call: got %#x", got)
		}
		if got := MixOrCall(1, 3, 4, 5, 6, 7); got != mix(9, 9, 16, 25, 36, 49) {
			t.Errorf("with the call: got %#x", got)
		}
	})
}

func TestAnAttemptHasAnAlignedFrame(t *testing.T) {
	atEachDepth(t, func() {
		a, b, c, d, e, f, g, h := SpreadWide(77, 2)
		if got := [...]uint64{a, b, c, d, e, f, g, h}; got != [...]uint64{0, 77, 5, 3, 4, 5, 6, 77} {
			t.Errorf("got %v", got)
		}
	})
}

func TestNoStoreHappensTwice(t *testing.T) {
	for range 20 {
		for index := range 10 {
			var first, second, want [2]uint64
			before := Tally()
			panicOf(func() { CountThenIndex(&first, index) })
			panicOf(func() { IndexThenCount(&second, index) })
			if index < len(primes) {
				want = [2]uint64{1, primes[index]}
			}
			if counted := Tally() - before; first != [2]uint64{1, want[1]} || second != want || counted != 1+want[0] {
				t.Fatalf("index %d: got %v and %v, and %d in Rust", index, first, second, counted)
			}
		}
	}
}
