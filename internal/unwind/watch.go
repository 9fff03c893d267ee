package unwind

import (
	"os"
	"slices"
	"sync"
	"time"

	"github.com/rustgo/rustgo"
	"github.com/rustgo/rustgo/internal/status"
)

// patience is how long a panic may take to end its call. After that, Rust has probably caught it.
const patience = time.Second

// A Watch holds the panics that have begun in one call. When one begins, nobody knows whether it
// will end the call, and so reach Go, or be caught on the way. Those that were caught are printed.
type Watch struct {
	// ending makes the call's End wait for the timer's, so that nothing is printed after the call.
	ending sync.Mutex

	mu    sync.Mutex
	begun []begun
	timer *time.Timer
	// shown is the last Rust stack that was printed. A loop that catches panics shows it once.
	shown []uintptr
}

// begun is a panic of Rust's, or else of Go's with its token.
type begun struct {
	report  *rustgo.Panic
	goPanic *goPanic
	token   uint64
}

// Note answers the service "panicking". Unless awaited, no Go caller could receive the panic.
func (w *Watch) Note(args *[6]uint64, awaited bool) {
	report, token, fatal := args[0], args[1], args[2] != 0
	p := begun{token: token}
	if token != 0 {
		p.goPanic = find(token)
	} else {
		p.report = status.ReadPanic(report)
	}

	w.mu.Lock()
	w.begun = append(w.begun, p)
	urgent := fatal || !awaited
	if !urgent && w.timer == nil {
		w.timer = time.AfterFunc(patience, func() { w.End(nil, 0) })
	}
	w.mu.Unlock()
	if urgent {
		w.End(nil, 0)
	}
}

// End prints the panics but the one with which the call has ended, if any: a report or a token.
func (w *Watch) End(report *rustgo.Panic, token uint64) {
	w.ending.Lock()
	defer w.ending.Unlock()
	w.mu.Lock()
	caught := w.begun
	if w.timer != nil {
		w.timer.Stop()
	}
	w.begun, w.timer = nil, nil
	w.mu.Unlock()

	for i, p := range slices.Backward(caught) {
		if token != 0 && p.token == token || report != nil && p.report != nil && p.report.Error() == report.Error() {
			caught = slices.Delete(caught, i, i+1)
			break
		}
	}
	for _, p := range caught {
		if p.report != nil {
			printReport(w.describe(p.report))
		} else {
			p.goPanic.print()
		}
	}
}

func (w *Watch) describe(p *rustgo.Panic) string {
	w.mu.Lock()
	defer w.mu.Unlock()
	if slices.Equal(p.Callers, w.shown) {
		return p.Error() + "\n"
	}
	w.shown = p.Callers
	return p.Error() + "\n" + p.Backtrace()
}

// printReport makes one write, so that reports do not mix.
func printReport(text string) { _, _ = os.Stderr.WriteString("rustgo: " + text) }
