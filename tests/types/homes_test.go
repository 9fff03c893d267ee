package types

import (
	"context"
	"errors"
	"iter"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rustgo/rustgo"
)

const otherThread = "another Rust thread"

// staysHome fails the test if Rust uses or drops anything on the wrong thread.
func staysHome(t *testing.T) { t.Cleanup(func() { equal(t, Strays(), 0) }) }

func TestAnObjectStaysOnItsThread(t *testing.T) {
	staysHome(t)
	first, second := NewTwig(), NewTwig()
	sprout, number := first.Sprout(), first.Thread()
	equal(t, list(sprout.Thread(), second.Thread() == number), list(number, false))

	work := func() {
		for range 300 {
			first.Add(1)
			twig := sprout.Sprout()
			twig.Add(1)
			twig.Close()
			second.Add(1)
		}
	}
	together(work, work, work, work)
	equal(t, list(sprout.Add(0), second.Add(0)), list(uint64(2400), uint64(1200)))

	// The thread ends with its last object, however that goes.
	first.Close()
	equal(t, list(ThreadHasEnded(number), sprout.Thread()), list(false, number))
	panicsWith(t, rustgo.ErrClosed, func() { first.Thread() })
	equal(t, first.Close(), nil)
	eventually(func() bool { return ThreadHasEnded(number) })
}

func TestEveryWayOfMakingAnObjectGivesItAThread(t *testing.T) {
	staysHome(t)
	fork := NewFork()
	equal(t, fork.Left.Thread(), fork.Right.Thread())
	var twigs []*Twig
	EachNewTwig(func(twig *Twig) { twigs = append(twigs, twig) })
	equal(t, twigs[0].Thread(), twigs[1].Thread())

	// A thread of Rust's own ends when it likes, so Go cannot keep what it makes.
	text := recovered(func() { TwigFromAThread(func(*Twig) { t.Error("Go got it") }) }).(*rustgo.Panic).Error()
	equal(t, strings.Contains(text, "Twig` is not `Send`"), true)
}

func TestACallThatMixesThreadsIsRefused(t *testing.T) {
	staysHome(t)
	first, second := NewTwig(), NewTwig()
	_, err := first.Graft(second)
	isRefusal(t, err, "other", otherThread)
	_, err = CountTwigs([]*Twig{first, first.Sprout(), second})
	isRefusal(t, err, "twigs", otherThread)
	err, _ = recovered(func() { first.Adopt(func() *Twig { return second }) }).(error)
	isRefusal(t, err, "make_", otherThread)

	equal(t, list(second.Graft(second.Sprout())), list(true, nil))
	equal(t, list(CountTwigs([]*Twig{first, first, first.Sprout()})), list(3, nil))
	equal(t, list(CountTwigs(nil)), list(0, nil))
	equal(t, first.Adopt(first.Sprout), first.Thread())
}

func TestUnrelatedObjectsRunInParallel(t *testing.T) {
	together(NewTwig().Meet, NewTwig().Meet)
}

func TestACallbackUsesTheObjectsOfItsThread(t *testing.T) {
	staysHome(t)
	twig, outsider := NewTwig(), make(chan uint64)
	equal(t, twig.Visit(func(sprout *Twig) {
		// Another goroutine waits for the whole call.
		go func() { outsider <- twig.Add(100) }()
		time.Sleep(10 * time.Millisecond)
		twig.Add(1)
		equal(t, sprout.Visit(func(inner *Twig) { inner.Add(2) }), 2)
		isRefusal(t, twig.Reset(), "t", "in use")
		isRefusal(t, twig.Close(), "t", "in use")
		equal(t, sprout.Close(), nil)
	}), 3)
	equal(t, <-outsider, 103)

	twig.SetHook(func(sprout *Twig) uint64 { return sprout.Add(1) + twig.Add(0) })
	equal(t, twig.RunHook(), 208)

	// Here the object's own thread is not paused.
	sprout := twig.Sprout()
	twig.VisitFromAThread(func() { isRefusal(t, sprout.Reset(), "t", "in use") })
	twig.Close()
}

func TestAPanicLeavesTheThreadUsable(t *testing.T) {
	staysHome(t)
	twig := NewTwig()
	text := recovered(twig.Snap).(*rustgo.Panic).Error()
	equal(t, strings.Contains(text, "homes.rs") && strings.Contains(text, "snapped"), true)
	equal(t, recovered(func() { twig.Visit(func(*Twig) { panic("in Go") }) }), any("in Go"))
	twig.Visit(func(sprout *Twig) { _ = recovered(sprout.Snap).(*rustgo.Panic) })
	onNewStack(func() { twig.Visit(func(*Twig) { runtime.Goexit() }) })
	onNewStack(func() {
		for range twig.Sprouts(2) {
			runtime.Goexit()
		}
	})
	equal(t, list(twig.IsPanicking(), twig.Reset()), list(false, nil))
}

func TestALoopLeavesTheThreadFreeBetweenItems(t *testing.T) {
	staysHome(t)
	twig := NewTwig()
	for sprout := range twig.Sprouts(3) {
		onNewStack(func() { sprout.Add(1) })
		isRefusal(t, twig.Reset(), "t", "in use")
		for inner := range twig.Sprouts(2) {
			inner.Add(10)
		}
	}
	twig.Visit(func(sprout *Twig) {
		for inner := range sprout.Sprouts(2) {
			inner.Add(100)
		}
	})
	equal(t, twig.Add(0), 263)

	first, stopFirst := iter.Pull(twig.Sprouts(2))
	defer stopFirst()
	second, stopSecond := iter.Pull(twig.Sprouts(2))
	defer stopSecond()
	// A thread of the system's can only go on with the loop that began last.
	order := []func() (*Twig, bool){first, second, first, second}
	if usesCgo {
		order = []func() (*Twig, bool){first, first, second, second}
	}
	for _, next := range order {
		sprout, _ := next()
		equal(t, sprout.Thread(), twig.Thread())
	}

	// The iterator alone keeps the thread.
	equal(t, slices.Collect(NewTwig().IntoTotals(3)), []uint64{0, 1, 2})
}

func TestALenderThatIsNotSyncJoinsItsBorrowers(t *testing.T) {
	staysHome(t)
	diary, other := NewDiary(), NewDiary()
	first, second, foreign := diary.Pen(), diary.Pen(), other.Pen()
	equal(t, first.Note(1), second.Note(2))
	first.Visit(func() { equal(t, diary.Count(), 2) })
	_, err := diary.Compare(other)
	isRefusal(t, err, "other", otherThread)

	third := first.Another()
	first.Close()
	second.Close()
	_, err = diary.Compare(other)
	isRefusal(t, err, "other", otherThread)
	third.Close()
	equal(t, list(diary.Compare(other)), list(false, nil))
	foreign.Close()

	pen := diary.Draft().Pen()
	panicsWith(t, rustgo.ErrBorrowed, func() { diary.Count() })
	number := pen.Note(3)
	equal(t, diary.Close(), nil)
	panicsWith(t, rustgo.ErrClosed, func() { pen.Note(4) })
	eventually(func() bool { return ThreadHasEnded(number) })
}

func TestALenderChangesThreadsWhileItIsInUse(t *testing.T) {
	staysHome(t)
	diary := NewDiary()
	write := func() {
		for range 300 {
			pen := diary.Pen()
			pen.Note(1)
			diary.Count()
			pen.Close()
			diary.Count()
		}
	}
	together(write, write, write)
	equal(t, diary.Count(), 900)
}

func TestAnAsyncCallStaysOnItsObjectsThread(t *testing.T) {
	staysHome(t)
	twig, _ := TwigOpen(t.Context(), "5")
	add := func() {
		for range 50 {
			if _, err := twig.AddLater(t.Context(), 1); err != nil {
				t.Error(err)
			}
		}
	}
	together(add, add, add)
	ctx, cancel := context.WithCancel(t.Context())
	equal(t, twig.Wither(ctx, cancel), context.Canceled)
	equal(t, twig.Add(0), 155)

	diary := NewDiary()
	diary.Pen().Note(1)
	equal(t, list(diary.CountLater(t.Context())), list(1, nil))
}

// untilClosed repeats step, which must end by meeting a closed object.
func untilClosed(t *testing.T, steps *atomic.Int64, step func()) func() {
	return func() {
		err, _ := recovered(func() {
			for {
				step()
				steps.Add(1)
			}
		}).(error)
		if !errors.Is(err, rustgo.ErrClosed) {
			t.Errorf("got %v, want ErrClosed", err)
		}
	}
}

func TestNewBorrowersCannotStarveAClose(t *testing.T) {
	staysHome(t)
	for range 10 {
		ledger, _ := newLedger()
		diary := NewDiary()
		view, pen := ledger.View("view"), diary.Pen()
		var steps atomic.Int64
		together(
			untilClosed(t, &steps, func() { ledger.View("view") }),
			untilClosed(t, &steps, func() { view = view.Sibling("view") }),
			untilClosed(t, &steps, func() { diary.Pen() }),
			untilClosed(t, &steps, func() { pen = pen.Another() }),
			func() {
				for steps.Load() < 50 {
					runtime.Gosched()
				}
				together(func() { equal(t, ledger.Close(), nil) }, func() { equal(t, diary.Close(), nil) })
			})
	}
}

func TestManyThreadsMayBeAlive(t *testing.T) {
	staysHome(t)
	count := 100_000
	if testing.Short() || usesCgo {
		// That is more than the cgo backend has threads.
		count = 1500
	}
	eventually(func() bool { return TwigsAlive() == 0 })
	twigs := make([]*Twig, count)
	for i := range twigs {
		twigs[i] = NewTwig()
	}
	for i, twig := range twigs {
		equal(t, twig.Add(1), 1)
		if i%2 == 0 {
			twig.Close()
		}
	}
	eventually(func() bool { return TwigsAlive() == 0 })
}

func TestABusyThreadHoldsUpOnlyItsOwnDrops(t *testing.T) {
	staysHome(t)
	eventually(func() bool { return TwigsAlive() == 0 })
	const garbage = 300
	twig := NewTwig()
	sprouts := slices.Collect(twig.Sprouts(garbage))
	twig.Visit(func(sprout *Twig) {
		sprout.Close()
		clear(sprouts)
		runtime.GC()
		number := NewTwig().Thread()
		eventually(func() bool { return ThreadHasEnded(number) })
		equal(t, TwigsAlive(), garbage+1)
	})
	eventually(func() bool { return TwigsAlive() == 0 })
}
