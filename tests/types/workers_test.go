package types

import (
	"errors"
	"io"
	"os"
	"runtime"
	"runtime/pprof"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rustgo/rustgo"
)

// within fails the test if body hangs.
func within(t *testing.T, body func()) {
	t.Helper()
	done := make(chan struct{})
	go func() {
		defer close(done)
		body()
	}()
	select {
	case <-done:
	case <-time.After(time.Minute):
		t.Fatal("it hangs")
	}
}

func TestAWorkerThatCallsItsClosingOwnerIsRefused(t *testing.T) {
	ends := map[string]func(*Worker){
		"Close":     func(w *Worker) { _ = w.Close() },
		"consuming": (*Worker).Stop,
		"in a Vec":  func(w *Worker) { StopWorkers([]*Worker{w}) },
		"after a wait": func(w *Worker) {
			// Both the worker and Close are then waiting when the drop begins.
			closed := make(chan error)
			w.Occupy(func() {
				go func() { closed <- w.Close() }()
				time.Sleep(5 * time.Millisecond)
			})
			<-closed
		},
	}
	calls := map[string]func(*Worker) error{
		"shared":    func(w *Worker) error { _, err := w.IsFinished(); return err },
		"exclusive": func(w *Worker) error { err, _ := recovered(w.Touch).(error); return err },
	}
	for endName, end := range ends {
		for callName, call := range calls {
			t.Run(endName+"/"+callName, func(t *testing.T) {
				owner := make(chan *Worker)
				var refusal, again error
				within(t, func() {
					w := NewWorker(func() {
						w := <-owner
						for ; refusal == nil; runtime.Gosched() {
							refusal = call(w)
						}
						again = w.Close()
					})
					owner <- w
					end(w)
				})
				if !errors.Is(refusal, rustgo.ErrClosed) || again != nil {
					t.Errorf("the call gave %v, and a second Close %v", refusal, again)
				}
			})
		}
	}
}

func TestWaitersForManyObjectsTakeFewThreads(t *testing.T) {
	const objects = 200
	// With cgo each call in progress holds a thread, so the objects are occupied first.
	var inside, callers sync.WaitGroup
	leave, counters := make(chan struct{}), make([]*Counter, objects)
	for i := range counters {
		counters[i] = NewCounter(0)
		inside.Add(1)
		go counters[i].Modify(func() { inside.Done(); <-leave })
	}
	inside.Wait()
	threads := pprof.Lookup("threadcreate")
	before := threads.Count()
	for _, counter := range counters {
		callers.Add(1)
		go func() {
			defer callers.Done()
			counter.Add(1)
		}()
	}
	time.Sleep(50 * time.Millisecond)
	more := threads.Count() - before
	close(leave)
	within(t, callers.Wait)
	if more > objects/4+runtime.GOMAXPROCS(0) {
		t.Errorf("%d waiters took %d more threads", objects, more)
	}
}

// printed returns what body makes rustgo write to standard error. body can await a text there.
func printed(t *testing.T, body func(await func(string))) string {
	t.Helper()
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer reader.Close()
	defer func(stderr *os.File) { os.Stderr = stderr }(os.Stderr)
	os.Stderr = writer
	var text strings.Builder
	within(t, func() {
		body(func(wanted string) {
			for !strings.Contains(text.String(), wanted) {
				_, _ = io.CopyN(&text, reader, 1)
			}
		})
	})
	writer.Close()
	_, _ = io.Copy(&text, reader)
	return text.String()
}

//go:noinline
func fallInGo() { panic("the callback fell") }

func TestAPanicThatNeverReachesGoIsPrintedOnce(t *testing.T) {
	// The owner is still open, so the panic is neither joined nor dropped.
	finish := func(w *Worker) {
		t.Cleanup(func() { _ = w.Close() })
		for done := false; !done; time.Sleep(time.Millisecond) {
			done, _ = w.IsFinished()
		}
	}
	const goText, goFrame = "panic in a Go callback: the callback fell\n", "types.fallInGo\n"
	for _, c := range []struct {
		name, text, frame string
		body              func(await func(string))
	}{
		{"thread", ": the worker fell\n", "that_panics", func(func(string)) { finish(WorkerThatPanics()) }},
		{"task", ": the task fell\n", "catch_a_task", func(func(string)) { CatchATask(func() {}) }},
		{"task, and the call goes on", ": the task fell\n", "catch_a_task", func(await func(string)) {
			CatchATask(func() { await("fell") })
		}},
		{"task, and then another panic", ": the task fell\n", "catch_a_task", func(func(string)) {
			recovered(func() { CatchATask(func() { panic("seen") }) })
		}},
		{"collected object", ": unlucky\n", "drop", func(await func(string)) {
			NewCounter(666)
			runtime.GC()
			await("unlucky")
		}},
		{"callback on a thread", goText, goFrame, func(func(string)) { finish(NewWorker(fallInGo)) }},
		{"callback, dropped", goText, goFrame, func(func(string)) { Survives(fallInGo) }},
		{"callback, leaked", goText, goFrame, func(func(string)) { LeakAPanic(fallInGo) }},
	} {
		t.Run(c.name, func(t *testing.T) {
			text := printed(t, c.body)
			namesFrames := !usesCgo || c.frame == goFrame
			if strings.Count(text, c.text) != 1 || namesFrames && !strings.Contains(text, c.frame) {
				t.Errorf("want %q once, and %q, in:\n%s", c.text, c.frame, text)
			}
		})
	}
}

func TestAPanicThatReachesGoIsNotPrinted(t *testing.T) {
	text := printed(t, func(func(string)) {
		recovered(NewCounter(0).Fail)
		recovered(func() { NewCounter(0).Modify(fallInGo) })
		recovered(func() { NewCounter(0).Modify(NewCounter(0).Fail) })
	})
	if strings.Contains(text, "failed") || strings.Contains(text, "fell") {
		t.Errorf("got:\n%s", text)
	}
}

func TestASecondPanicShowsAFirstOneFromGo(t *testing.T) {
	dies(t, func() { ExplodeAfter(fallInGo) }, ": the callback fell\n", ": in the destructor\n")
}
