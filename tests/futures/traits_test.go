package futures

import (
	"context"
	"errors"
	"io"
	"os"
	"runtime"
	"strings"
	"testing"
	"time"
)

// A store is its method Get.
type store func(ctx context.Context, key string) ([]byte, bool, error)

func (s store) Get(ctx context.Context, key string) ([]byte, bool, error) { return s(ctx, key) }
func (store) Size(context.Context) int                                    { return 3 }
func (store) Name() string                                                { return "Go" }

type filler struct{ store }

func (filler) Fill(_ context.Context, buffer []byte) { buffer[1] = 9 }

func TestAsyncMethodsOfGoValues(t *testing.T) {
	begin(t)
	failure := errors.New("no such key")
	s := store(func(_ context.Context, key string) ([]byte, bool, error) {
		switch key {
		case "bad":
			return nil, false, failure
		case "panic":
			panic(failure)
		case "exit":
			runtime.Goexit()
		}
		return []byte(key), key != "", nil
	})
	equal(t, list(Fetch(background, s, "key")), list([]byte("key"), true, nil))
	equal(t, list(Fetch(background, s, "")), list([]byte(nil), false, nil))
	_, _, err := Fetch(background, s, "bad")
	equal(t, err, failure)
	equal(t, recovered(func() { Fetch(background, s, "panic") }), any(failure))
	exited := make(chan bool)
	go func() {
		defer close(exited)
		Fetch(background, s, "exit")
		t.Error("the caller went on")
	}()
	<-exited

	equal(t, list(Describe(background, s)), list("Go 3 [1, 1]", nil))
	equal(t, list(Describe(background, filler{s})), list("Go 3 [0, 9]", nil))
}

//go:noinline
func fallInAMethod(context.Context, string) ([]byte, bool, error) { panic("the method fell") }

func TestPanicInAnAsyncMethodShowsItsStackOnce(t *testing.T) {
	begin(t)
	file := must(os.CreateTemp("", "stderr"))
	defer os.Remove(file.Name())
	defer file.Close()
	defer func(stderr *os.File) { os.Stderr = stderr }(os.Stderr)
	os.Stderr = file
	equal(t, recovered(func() { Fetch(background, store(fallInAMethod), "") }), any("the method fell"))
	equal(t, list(Survive(background, store(fallInAMethod))), list(true, nil))
	text := string(must(os.ReadFile(file.Name())))
	if strings.Count(text, "the method fell\n") != 2 || strings.Count(text, "futures.fallInAMethod\n") != 2 {
		t.Errorf("want two reports that name the method, in:\n%s", text)
	}
}

func TestDroppingTheFutureEndsTheMethodsContext(t *testing.T) {
	begin(t)
	began, ends := make(chan bool, 2), make(chan error)
	s := store(func(ctx context.Context, key string) ([]byte, bool, error) {
		if key == "quick" {
			// The others run meanwhile.
			<-began
			<-began
			return []byte(key), true, nil
		}
		began <- true
		<-ctx.Done()
		ends <- ctx.Err()
		return nil, false, ctx.Err()
	})
	equal(t, list(First(background, s, []string{"a", "b", "quick"})), list([]byte("quick"), true, nil))
	equal(t, list(<-ends, <-ends), list(context.Canceled, context.Canceled))

	ctx, cancel := context.WithCancel(background)
	go func() { <-began; cancel() }()
	equal(t, list(Fetch(ctx, s, "a")), list([]byte(nil), false, context.Canceled))
	equal(t, <-ends, context.Canceled)
}

func TestAsyncMethodsOfRustValues(t *testing.T) {
	gate := begin(t)
	s := GatedStore(gate)
	defer s.(io.Closer).Close()
	equal(t, list(s.Get(briefly(t), "key")), list([]byte(nil), false, context.DeadlineExceeded))
	Open(gate, 1)
	equal(t, list(s.Get(background, "key")), list([]byte("key"), true, nil))
	// It has no way to report the context's error.
	equal(t, s.Size(ended()), 7)
	equal(t, list(Describe(background, s)), list("Rust 7 [1, 1]", nil))
}

type bell func(context.Context) error

func (b bell) Ring(ctx context.Context) error { return b(ctx) }

func TestReentryFromAnAsyncMethodIsRefused(t *testing.T) {
	gate := begin(t)
	a := account(t, 0)
	isRefusal(t, a.Announce(background, bell(func(ctx context.Context) error {
		_, err := a.Peek(ctx, gate)
		return err
	})), "a")
}

type digits struct{}

func (digits) One(context.Context) uint8                { return 1 }
func (digits) Two(_ context.Context, word string) uint8 { return uint8(len(word)) }
func (digits) Three(context.Context) uint8              { return 3 }

type moreDigits struct{ digits }

func (moreDigits) Four(context.Context) uint8 { return 40 }
func (moreDigits) Five(context.Context) uint8 { return 50 }

func TestEveryFormOfAsyncMethod(t *testing.T) {
	begin(t)
	equal(t, list(AllNumbers(background, digits{})), list([5]uint8{1, 2, 3, 4, 5}, nil))
	equal(t, list(AllNumbers(background, moreDigits{})), list([5]uint8{1, 2, 3, 40, 50}, nil))
}

type loader func(context.Context) uint8

func (l loader) Load(ctx context.Context, _ string) uint8 { return l(ctx) }
func (l loader) Pinned(ctx context.Context) uint8         { return l(ctx) }
func (l loader) Own(ctx context.Context) uint8            { return l(ctx) }

type fullLoader struct{ loader }

func (fullLoader) Optional(context.Context) uint8 { return 2 }

func TestFuturesThatOutlastTheirValue(t *testing.T) {
	begin(t)
	one := loader(func(context.Context) uint8 { return 1 })
	equal(t, list(Outlast(background, one, one)), list([3]uint8{1, 9, 1}, nil))
	equal(t, list(Outlast(background, fullLoader{one}, one)), list([3]uint8{1, 2, 1}, nil))
}

func TestMethodThatOutlivesItsCallWaitsForObjects(t *testing.T) {
	asStore := func(l Loader) Store { return nosyStore{size: func() int { return int(l.Load(background, "")) }} }
	for _, prefetch := range []func(*Account, Loader) *Prefetch{
		PrefetchLent,
		PrefetchKept,
		func(a *Account, l Loader) *Prefetch { return PrefetchPolled(a, asStore(l)) },
		func(a *Account, l Loader) *Prefetch { return must(PrefetchPolledLater(background, a, asStore(l))) },
	} {
		gate := begin(t)
		a, goOn, err := account(t, 0), make(chan bool), error(nil)
		started := prefetch(a, loader(func(context.Context) uint8 {
			<-goOn
			_, err = a.Peek(briefly(t), gate)
			return 1
		}))
		holder := start(func() uint64 { return must(a.Deposit(background, gate, 1)) })
		reached(gate, 1)
		close(goOn)
		equal(t, list(started.Finish(background)), list(uint8(1), nil))
		equal(t, err, context.DeadlineExceeded)
		Open(gate, 1)
		equal(t, holder(), 1)
	}
}

func TestMethodIsRefusedWhatALaterCallHoldsThatAwaitsIt(t *testing.T) {
	// With a delay, the method is waiting for the account by the time that it is awaited.
	for _, delay := range []time.Duration{0, 20 * time.Millisecond} {
		gate := begin(t)
		a, goOn, err := account(t, 0), make(chan bool), error(nil)
		started := PrefetchPolled(a, nosyStore{size: func() int {
			<-goOn
			_, err = a.Peek(background, gate)
			return 1
		}})
		resumed := start(func() uint8 { return must(a.Resume(background, gate, started)) })
		reached(gate, 1)
		close(goOn)
		time.Sleep(delay)
		Open(gate, 1)
		equal(t, resumed(), 1)
		isRefusal(t, err, "a")
	}
}

// A nosyStore uses an account.
type nosyStore struct {
	store
	size func() int
}

func (s nosyStore) Size(context.Context) int { return s.size() }

func TestReentryThroughAKeptValueIsRefused(t *testing.T) {
	gate := begin(t)
	a, err := account(t, 0), error(nil)
	s := nosyStore{size: func() int { _, err = a.Peek(background, gate); return 0 }}
	equal(t, a.Visit(background, func() { must(Describe(background, s)) }), nil)
	isRefusal(t, err, "a")
	// Later calls are told apart from those that have ended.
	for range 10 {
		err = nil
		must(a.Measure(background, s))
		isRefusal(t, err, "a")
	}
}

func TestAsyncMethodIsAlwaysRefusedItsCallersHome(t *testing.T) {
	begin(t)
	den := NewDen()
	defer den.Close()
	for _, delay := range []time.Duration{0, 20 * time.Millisecond} {
		isRefusal(t, RingAtHome(background, bell(func(ctx context.Context) error {
			time.Sleep(delay)
			return den.Knock(ctx)
		}), den), "d")
	}
}
