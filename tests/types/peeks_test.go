package types

import (
	"runtime"
	"runtime/metrics"
	"slices"
	"sync/atomic"
	"testing"
	"time"
	"unsafe"

	"github.com/rustgo/rustgo"
)

// lockOf reads the lock, which docs/wire.md describes.
func lockOf[T any](o *T) uint32 {
	defer runtime.KeepAlive(o)
	return (**(***atomic.Uint32)(unsafe.Pointer(o))).Load()
}

func isPeekable[T any](o *T) bool { return lockOf(o)>>31 != 0 }

func readersOf[T any](o *T) uint32 { return lockOf(o) << 3 >> 7 }

// detectsRaces is set under -race, where every call takes the slow path.
var detectsRaces bool

func usesStubs() bool { return !usesCgo && !detectsRaces }

// muchRead returns an object once its readers take no lock.
func muchRead[T any](o *T, read func(*T) uint64) *T {
	for reads := 0; usesStubs() && !isPeekable(o); reads++ {
		if read(o); reads == 1<<30 {
			panic("the object stays closed to peeks")
		}
	}
	return o
}

func worldStops() (count uint64) {
	sample := []metrics.Sample{{Name: "/sched/pauses/stopping/other:seconds"}}
	metrics.Read(sample)
	for _, n := range sample[0].Value.Float64Histogram().Counts {
		count += n
	}
	return count
}

func TestEveryWriterEndsThePeeks(t *testing.T) {
	for name, write := range map[string]func(*Balance){
		"a method": func(b *Balance) {
			b.Load(2)
			equal(t, b.Weight(), 2)
		},
		"a callback": func(b *Balance) {
			b.LoadAround(func() { refuses(t, "b", "in use", func() { b.Tilt() }) })
		},
		"Close": func(b *Balance) {
			b.Close()
			panicsWith(t, rustgo.ErrClosed, func() { b.Tilt() })
		},
		"a move": func(b *Balance) {
			b.Empty()
			panicsWith(t, rustgo.ErrClosed, func() { b.Tilt() })
		},
		"a loan, and a lender's Close": func(b *Balance) {
			dial := muchRead(b.Dial(), (*Dial).Tilt)
			panicsWith(t, rustgo.ErrBorrowed, func() { b.Tilt() })
			b.Close()
			panicsWith(t, rustgo.ErrClosed, func() { dial.Tilt() })
		},
	} {
		balance := muchRead(NewBalance(), (*Balance).Tilt)
		before := worldStops()
		if write(balance); usesStubs() && (worldStops() == before || isPeekable(balance)) {
			t.Errorf("%s did not wait for the peeks", name)
		}
		balance.Close()
	}
}

func TestAPeekCanPanic(t *testing.T) {
	balance := muchRead(NewBalance(), func(b *Balance) uint64 { return b.Notch(0) })
	equal(t, balance.Notch(1), 7)
	if panicked, _ := recovered(func() { balance.Notch(2) }).(*rustgo.Panic); panicked == nil {
		t.Error("an index that is out of bounds did not panic")
	}
	equal(t, balance.Close(), nil)
}

func TestOneStopEndsThePeeksOfAll(t *testing.T) {
	balances := make([]*Balance, 20)
	for i := range balances {
		balances[i] = muchRead(NewBalance(), (*Balance).Tilt)
	}
	balances[0].Load(1)
	equal(t, slices.ContainsFunc(balances, isPeekable), false)
}

func TestOnlyReadsThatMayOverlapLeadToPeeks(t *testing.T) {
	abacus := NewAbacus()
	for range 40_000 {
		abacus.Add(1)
	}
	balance := muchRead(NewBalance(), func(b *Balance) uint64 { return uint64(b.Label()) })
	equal(t, list(isPeekable(balance), isPeekable(abacus)), list(usesStubs(), false))
}

func TestAWriterWaitsForALongPeek(t *testing.T) {
	for _, c := range []struct{ pauses, panics bool }{{false, false}, {true, false}, {false, true}, {true, true}} {
		balance, other := NewBalance(), NewBalance()
		watch := func() {
			panicked := recovered(func() { equal(t, balance.Watch(c.pauses, c.panics), 0) })
			equal(t, panicked != nil, c.panics)
		}
		awaitWatch := func() {
			for !BalanceIsWatched() {
				runtime.Gosched()
			}
		}
		// An export's first call takes the slow path, and so the lock.
		together(watch, func() { awaitWatch(); EndBalanceWatch() })

		muchRead(balance, (*Balance).Tilt)
		var written atomic.Bool
		together(watch, func() {
			awaitWatch()
			// The call is counted once, however often peeks begin and end around it.
			for range 2 {
				muchRead(balance, (*Balance).Tilt)
				muchRead(other, (*Balance).Tilt).Load(1)
				equal(t, readersOf(balance), 1)
			}
			together(func() { balance.Load(1); written.Store(true) }, func() {
				time.Sleep(5 * time.Millisecond)
				equal(t, written.Load(), false)
				EndBalanceWatch()
			})
		})
		equal(t, []uint64{uint64(readersOf(balance)), balance.Weight()}, []uint64{0, 1})
	}
}

func TestALongPeekRefusesAWriteFromItsCallback(t *testing.T) {
	var bell *Bell
	var readers uint32
	bell = NewBell(func() {
		readers = readersOf(bell)
		equal(t, bell.Ring(false), 0)
		refuses(t, "b", "in use", func() { bell.Tune(1) })
		isRefusal(t, bell.Close(), "b", "in use")
	})
	muchRead(bell, func(b *Bell) uint64 { return b.Ring(false) })
	// A call on the slow path takes the lock, as the first after a collection does.
	for bell.Ring(true); usesStubs() && readers != 0 && !t.Failed(); {
		bell.Ring(true)
	}
	bell.Tune(2)
	equal(t, bell.Ring(false), 2)
	equal(t, bell.Close(), nil)
}

// The count of reads may be full when the object can no longer be read.
func TestRefusedReadsLeadToNoPeeks(t *testing.T) {
	closed, lent := NewBalance(), NewBalance()
	closed.Close()
	dial := lent.Dial()
	defer dial.Close()
	for range 20_000 {
		if usesStubs() && (recovered(func() { closed.Tilt() }) == nil || recovered(func() { lent.Tilt() }) == nil) {
			t.Fatal("a read got through")
		}
	}
}

func TestAnObjectThatWasMuchReadIsCollected(t *testing.T) {
	before := DroppedBalances()
	muchRead(NewBalance(), (*Balance).Tilt)
	eventually(func() bool { return DroppedBalances() > before })
}

func TestPeeksNeverMeetAWriter(t *testing.T) {
	balance := NewBalance()
	var reads atomic.Int64
	read := untilClosed(t, &reads, func() {
		if balance.Tilt() != 0 {
			t.Error("a reader saw half a write")
		}
	})
	readSlowly := untilClosed(t, &reads, func() {
		if balance.SlowTilt(1000, reads.Load()%8 == 0) != 0 {
			t.Error("a long reader met a write")
		}
	})
	together(read, read, readSlowly, func() {
		for range 2 {
			muchRead(balance, (*Balance).Tilt).LoadAround(runtime.Gosched)
			muchRead(balance, (*Balance).Tilt).Load(1)
		}
		equal(t, muchRead(balance, (*Balance).Tilt).Empty(), 4)
	})
}

func TestBriefLocksExcludeAllOthers(t *testing.T) {
	rounds := 20_000
	if usesCgo || testing.Short() {
		rounds = 500
	}
	repeat := func(step func()) func() {
		return func() {
			for range rounds {
				step()
			}
		}
	}
	balance, plain, lender := NewBalance(), NewAbacus(), NewAbacus()
	defer balance.Close()
	first, second := lender.Rod(), lender.Rod()
	together(
		repeat(func() { balance.Load(1); plain.Add(1); first.Add(1) }),
		repeat(func() { balance.Load(1); plain.Add(1); second.AddMut(1) }),
		repeat(func() { balance.LoadAround(func() {}); lender.Add(1); first.AddAround(func() {}) }),
	)
	equal(t, []int{int(balance.Weight()), int(plain.Add(0)), int(lender.Add(0))}, []int{3 * rounds, 2 * rounds, 4 * rounds})

	// The home is free here, but the object is not.
	for range first.Beads() {
		refuses(t, "r", "in use", func() { first.AddMut(1) })
	}
	first.Close()
	panicsWith(t, rustgo.ErrClosed, func() { first.Add(1) })
}

func TestAShortCallSeesItsHomesThreadLocals(t *testing.T) {
	first, second := NewAbacus().Rod(), NewAbacus().Rod()
	for range 3 {
		first.Mark()
	}
	equal(t, []uint64{first.Marks(), second.Marks()}, []uint64{3, 0})
}
