package types

import (
	"errors"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rustgo/rustgo"
)

var ledgers atomic.Uint32

// newLedger also returns a func that lists what has been dropped of it.
func newLedger() (*Ledger, func() []string) {
	id := ledgers.Add(1)
	return NewLedger(id), func() []string { return DroppedOf(id) }
}

// panicsWith checks the error that f panics with.
func panicsWith(t *testing.T, want error, f func()) {
	t.Helper()
	if err, _ := recovered(f).(error); !errors.Is(err, want) {
		t.Errorf("got %v, want %v", err, want)
	}
}

func TestABorrowForbidsWhatRustForbids(t *testing.T) {
	ledger, dropped := newLedger()
	first, second := ledger.View("first"), ledger.View("second")
	equal(t, list(ledger.Total(), first.Total(), first.Equal(second)), list(uint64(6), uint64(6), false))
	panicsWith(t, rustgo.ErrBorrowed, ledger.Discard)
	panicsWith(t, rustgo.ErrBorrowed, func() { ledger.Edit() })
	first.Close()
	isRefusal(t, ledger.Post(1), "l", "borrowed")
	second.Close()
	equal(t, ledger.Post(4), nil)

	edit := ledger.Edit()
	panicsWith(t, rustgo.ErrBorrowed, func() { ledger.Total() })
	edit.Post(10)
	view := edit.View()
	panicsWith(t, rustgo.ErrBorrowed, func() { edit.Post(1) })
	equal(t, list(view.Total(), edit.Close(), ledger.Total()), list(uint64(20), nil, uint64(20)))
	panicsWith(t, rustgo.ErrClosed, func() { view.Total() })
	ledger.Discard()
	equal(t, dropped(), []string{"first", "second", "of edit", "edit", "ledger"})
}

func TestOnlyWhatTheSignatureNamesIsBorrowed(t *testing.T) {
	ledger, _ := newLedger()
	other, _ := newLedger()
	like := ledger.ViewLike(other)
	equal(t, other.Post(1), nil)

	sibling, child := like.Sibling("sibling"), like.Child("child")
	panicsWith(t, rustgo.ErrBorrowed, func() { like.Rename("") })
	child.Close()
	like.Rename("like")
	like.Close()
	equal(t, sibling.Total(), 6)
	isRefusal(t, ledger.Post(1), "l", "borrowed")

	// A borrower that is passed by value keeps its loans during the call, and hands them on.
	renewed := sibling.Renew("renewed", func() { isRefusal(t, ledger.Post(1), "l", "borrowed") })
	isRefusal(t, ledger.Post(1), "l", "borrowed")
	renewed.Close()

	both := ViewEither(ledger, other)
	isRefusal(t, other.Post(1), "l", "borrowed")
	equal(t, list(ledger.Close(), other.Post(1)), list(nil, nil))
	panicsWith(t, rustgo.ErrClosed, func() { both.Total() })

	// A call that returns no borrower leaves no loan.
	_, _ = other.Views(nil)
	recovered(func() { _, _ = other.Views([]string{"panic"}) })
	ViewEither(other, other).Close()
	ViewEither(other, nil).Close()
	equal(t, other.Post(1), nil)
}

func TestCloseClosesBorrowersFirst(t *testing.T) {
	ledger, dropped := newLedger()
	views, _ := ledger.Views([]string{"a", "b"})
	last := views[0].Child("c").Child("fragile")

	// A drop that panics leaves the rest for another Close.
	_ = recovered(func() { ledger.Close() }).(*rustgo.Panic)
	equal(t, list(views[1].Total(), ledger.Close()), list(uint64(6), nil))
	equal(t, dropped(), []string{"fragile", "c", "b", "a", "ledger"})
	panicsWith(t, rustgo.ErrClosed, func() { views[0].Total() })
	equal(t, last.Close(), nil)
}

func TestCloseWaitsForABorrowersCall(t *testing.T) {
	ledger, dropped := newLedger()
	view, closed := ledger.View("view").Child("child"), make(chan error)
	equal(t, view.Visit(func() {
		isRefusal(t, ledger.Close(), "l", "in use by the call")
		go func() { closed <- ledger.Close() }()
		time.Sleep(20 * time.Millisecond)
		equal(t, dropped(), []string{})
	}), 6)
	equal(t, list(<-closed, dropped()), list(nil, []string{"child", "view", "ledger"}))

	ledger, dropped = newLedger()
	ledger.View("old").Renew("new", func() {
		isRefusal(t, ledger.Close(), "l", "in use by the call")
		go func() { closed <- ledger.Close() }()
		time.Sleep(20 * time.Millisecond)
	})
	equal(t, list(<-closed, dropped()), list(nil, []string{"old", "new", "ledger"}))
}

func TestABorrowerKeepsItsLendersAlive(t *testing.T) {
	ledger, dropped := newLedger()
	view := ledger.View("a").Child("b").Child("c")
	for range 3 {
		runtime.GC()
		time.Sleep(5 * time.Millisecond)
	}
	equal(t, list(view.Total(), dropped()), list(uint64(6), []string{}))
	eventually(func() bool { return len(dropped()) == 4 })
	equal(t, dropped(), []string{"c", "b", "a", "ledger"})

	ledger, dropped = newLedger()
	view = ledger.View("closed")
	runtime.GC()
	view.Close()
	eventually(func() bool { return len(dropped()) == 2 })
	runtime.KeepAlive(view)
}

func TestBorrowersCloseInAnyOrder(t *testing.T) {
	for round := range uint64(60) {
		ledger, dropped := newLedger()
		var made atomic.Int64
		work := func(seed uint64) func() {
			return func() {
				random := rand.New(rand.NewPCG(round, seed))
				var views []*View
				step := func() {
					if len(views) == 0 || random.IntN(5) == 0 {
						views = append(views, ledger.View("view"))
						made.Add(1)
					}
					switch view := views[random.IntN(len(views))]; random.IntN(6) {
					case 0:
						views = append(views, view.Child("view"))
						made.Add(1)
					case 1:
						views = append(views, view.Sibling("view"))
						made.Add(1)
					case 2:
						views = append(views, view.Renew("view", runtime.Gosched))
						made.Add(1)
					case 3:
						equal(t, view.Close(), nil)
					case 4:
						views = views[1:]
					default:
						equal(t, view.Visit(runtime.Gosched), 6)
					}
				}
				for range 40 {
					if value := recovered(step); value != nil {
						if err, _ := value.(error); !errors.Is(err, rustgo.ErrClosed) && !errors.Is(err, rustgo.ErrBorrowed) {
							t.Error(value)
						}
					}
				}
			}
		}
		together(work(0), work(1), work(2), func() {
			if runtime.GC(); round%2 == 0 {
				equal(t, ledger.Close(), nil)
			}
		})
		ledger = nil
		want := append(slices.Repeat([]string{"view"}, int(made.Load())), "ledger")
		eventually(func() bool { return slices.Contains(dropped(), "ledger") })
		equal(t, dropped(), want)
	}
}
