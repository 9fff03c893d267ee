package types

import (
	"iter"
	"runtime"
	"testing"
	"time"

	"github.com/rustgo/rustgo"
)

// paused begins a sequence, and returns the func that stops it.
func paused[T any](t *testing.T, sequence iter.Seq[T]) (stop func()) {
	next, stop := iter.Pull(sequence)
	if _, ok := next(); !ok {
		t.Fatal("the sequence is empty")
	}
	return stop
}

func TestAPausedSequenceRefusesThePuller(t *testing.T) {
	shelf := newShelf("a", "b")
	stop := paused(t, shelf.SignedValues())
	shelf.Pulled()
	refuses(t, "s", "iter.Pull", func() { shelf.Put("c", 0) })
	isRefusal(t, shelf.Close(), "s", "iter.Pull")
	stop()
	shelf.Put("c", 0)

	twig := NewTwig()
	stop = paused(t, twig.Sprouts(2))
	equal(t, twig.Add(0), 0)
	isRefusal(t, twig.Reset(), "t", "iter.Pull")
	stop()
	equal(t, list(twig.Reset(), twig.Close()), list(nil, nil))
}

func TestAPausedSequenceRefusesTheCloseOfItsLender(t *testing.T) {
	ledger, _ := newLedger()
	view := ledger.View("paused")
	stop := paused(t, view.Totals())
	isRefusal(t, ledger.Close(), "l", "iter.Pull")
	equal(t, ledger.View("later").Total(), view.Total())
	stop()
	equal(t, ledger.Close(), nil)
	panicsWith(t, rustgo.ErrClosed, func() { view.Total() })
}

func TestOthersWaitForAPausedSequence(t *testing.T) {
	shelf := newShelf("a", "b")
	stop := paused(t, shelf.SignedValues())
	outcome := make(chan any)
	go func() { outcome <- recovered(func() { shelf.Put("c", 0) }) }()
	select {
	case value := <-outcome:
		t.Fatalf("the call ended early, with %v", value)
	case <-time.After(20 * time.Millisecond):
	}
	stop()
	equal(t, <-outcome, nil)
}

func TestNobodyWaitsForAPausedSequenceForEver(t *testing.T) {
	shelf := newShelf("a", "b")
	ledger, _ := newLedger()
	defer paused(t, shelf.SignedValues())()
	defer paused(t, ledger.View("paused").Totals())()
	// The collector has nobody to tell of a refusal, so its drop waits on.
	twig := NewTwig()
	garbage := twig.Sprout()
	defer paused(t, func(yield func(int) bool) { twig.Visit(func(*Twig) { yield(1) }) })()
	runtime.KeepAlive(garbage)
	together(
		func() {
			runtime.GC()
			runtime.GC()
			time.Sleep(3 * time.Second)
		},
		func() { isRefusal(t, shelf.Close(), "s", "iter.Pull") },
		func() { isRefusal(t, ledger.Close(), "l", "iter.Pull") },
	)
}
