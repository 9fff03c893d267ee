package types

import (
	"errors"
	"fmt"
	"iter"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/rustgo/rustgo"
)

// Such a borrower could reach its lender from the thread that made it, while others use that elsewhere.
func TestASendBorrowerKeepsItsLenderOnOneThread(t *testing.T) {
	twig := NewTwig()
	defer twig.Close()
	for _, take := range []func(*Album) *Photo{
		(*Album).Photo,
		func(a *Album) *Photo { return a.PhotoBeside(twig) },
		func(a *Album) *Photo { photo, _ := a.PhotoLater(t.Context()); return photo },
	} {
		album := NewAlbum()
		first := take(album)
		photo, thread := first.Copy(), first.Thread()
		first.Close()
		check := func() { equal(t, list(album.IsOn(thread), photo.IsHome()), list(true, true)) }
		// A call from a callback never has the stack of the call around it.
		TryAlbum(NewAlbum(), func() error { check(); return nil })
		together(check, check)
		equal(t, list(photo.IsHomeLater(t.Context())), list(true, nil))
		photo.Close()
		equal(t, album.IsOn(thread), false)
		album.Clear()
	}
}

func TestAPanicInAResultEndsItsLoans(t *testing.T) {
	album := NewAlbum()
	if panicked, _ := recovered(func() { album.PhotosThen(true) }).(*rustgo.Panic); panicked == nil {
		t.Fatal("the result did not panic")
	}
	album.Clear()
	photos, _ := album.PhotosThen(false)
	equal(t, list(len(photos), photos[1].IsHome()), list(2, true))
	panicsWith(t, rustgo.ErrBorrowed, album.Clear)
	equal(t, album.Close(), nil)
}

// A lazyError works out its text when it is asked.
type lazyError func() string

func (e lazyError) Error() string { return e() }

func TestAnErrorsMethodsAreCallbacks(t *testing.T) {
	staysHome(t)
	twig := NewTwig()
	defer twig.Close()
	err := TryTwig(twig, func(sprout *Twig) error {
		return lazyError(func() string { return fmt.Sprint(sprout.Thread()) })
	})
	equal(t, list(err.Error(), errors.As(err, new(lazyError))), list(fmt.Sprint(twig.Thread()), true))

	album := NewAlbum()
	err = TryAlbum(album, func() error {
		return lazyError(func() string { return fmt.Sprint(recovered(album.Clear)) })
	})
	if !strings.Contains(err.Error(), "in use") {
		t.Errorf("got %v, want the text of a refusal", err)
	}
}

// duringALoop calls f while another goroutine is in the body of a loop.
func duringALoop[T any](sequence iter.Seq[T], f func()) {
	inside, over := make(chan struct{}), make(chan struct{})
	together(func() {
		for range sequence {
			close(inside)
			<-over
			break
		}
	}, func() {
		<-inside
		defer close(over)
		f()
	})
}

// The loop needs the home to go on, and the callback's call has that.
func TestACallbackCannotWaitForALoopOfItsHome(t *testing.T) {
	staysHome(t)
	twig := NewTwig()
	looped := twig.Sprout()
	duringALoop(looped.Sprouts(1), func() {
		twig.Visit(func(*Twig) {
			equal(t, looped.Add(1), 1)
			isRefusal(t, looped.Reset(), "t", "in use")
			isRefusal(t, looped.Close(), "t", "in use")
		})
		refuses(t, "make_", "in use", func() { twig.Adopt(func() *Twig { return looped }) })
	})
	equal(t, looped.Reset(), nil)
}

func TestARefusedCloseLeavesTheBorrowersAlone(t *testing.T) {
	staysHome(t)
	twig, album := NewTwig(), NewAlbum()
	photo, newer := album.PhotoBeside(twig), album.Photo()
	duringALoop(photo.Pixels(), func() {
		twig.Visit(func(*Twig) { isRefusal(t, album.Close(), "a", "in use") })
	})
	equal(t, list(newer.IsHome(), album.Photo().IsHome(), album.Close()), list(true, true, nil))
}

func TestASequenceCannotYieldFromACallOfTheSameHome(t *testing.T) {
	staysHome(t)
	twig := NewTwig()
	from := func(source *Twig) iter.Seq[uint64] {
		return func(yield func(uint64) bool) { source.Visit(func(*Twig) { yield(5) }) }
	}
	refuses(t, "amounts", "slices.Collect", func() { AddAll(twig, from(twig)) })
	equal(t, AddAll(twig, from(NewTwig())), 5)
	equal(t, AddAll(twig, slices.Values(slices.Collect(from(twig)))), 10)
	twig.Visit(func(*Twig) { equal(t, AddAll(twig, slices.Values([]uint64{1})), 11) })

	if usesCgo {
		refuses(t, "others", "slices.Collect", func() { GraftAll(twig, twig.Sprouts(2)) })
	} else {
		equal(t, GraftAll(twig, twig.Sprouts(2)), 2)
	}
}

func TestACallbackMayPullFromItsHome(t *testing.T) {
	staysHome(t)
	twig := NewTwig()
	twig.Visit(func(sprout *Twig) {
		next, stop := iter.Pull(sprout.Sprouts(2))
		defer stop()
		for range 2 {
			item, _ := next()
			item.Add(1)
		}
	})
	equal(t, twig.Add(0), 2)

	// Rust's rules hold there as they do in the callback itself.
	shelf := newShelf("a")
	for range shelf.All() {
		next, stop := iter.Pull(func(yield func(bool) bool) { yield(recovered(func() { shelf.Put("b", 0) }) != nil) })
		equal(t, list(next()), list(true, true))
		stop()
	}
}

func TestTheBodyOfAStreamFreesItsHome(t *testing.T) {
	staysHome(t)
	twig := NewTwig()
	for sprout, err := range StreamSprouts(t.Context(), twig, 2) {
		equal(t, err, nil)
		onNewStack(func() { sprout.Add(1) })
	}
	equal(t, twig.Add(0), 2)
}

func TestALoopsBodyMayReadAnObjectThatIsNotSync(t *testing.T) {
	album, items, last := NewAlbum(), 0, ""
	album.Add(1)
	for thread := range album.Threads() {
		if items++; items == 1 {
			album.Add(2)
			album.Photo().Close()
		}
		equal(t, slices.Collect(album.Threads()), []string{thread, thread})
		onNewStack(func() { equal(t, album.IsOn(thread), true) })
		refuses(t, "a", "in use", album.Clear)
		last = thread
	}
	equal(t, list(items, album.IsOn(last)), list(2, false))
	album.Clear()
}

// Each loop gives its object a home, which a call on both must outwait.
func TestLoopsNeverGetACallRefused(t *testing.T) {
	first, second := NewAlbum(), NewAlbum()
	first.Add(1)
	second.Add(1)
	repeat := func(step func()) func() {
		return func() {
			for range 100 {
				step()
			}
		}
	}
	loopOver := func(album *Album) func() {
		return repeat(func() {
			for thread := range album.Threads() {
				runtime.Gosched()
				equal(t, album.IsOn(thread), true)
			}
		})
	}
	together(loopOver(first), loopOver(second), repeat(func() { equal(t, first.IsAsLongAs(second), true) }))
}
