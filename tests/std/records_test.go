package std

import (
	"bufio"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rustgo/rustgo/internal/foreigntest"
)

// lockedBytes is how many of the file's first bytes the tests look at.
const lockedBytes = 12

// A peer is another process with a Locker on the same file. It answers each line with one.
type peer struct {
	t       *testing.T
	orders  io.Writer
	answers *bufio.Scanner
}

func startPeer(t *testing.T) (*Locker, peer) {
	if path := os.Getenv("LOCKED_FILE"); path != "" {
		obey(NewLocker(path))
		os.Exit(0)
	}
	path := filepath.Join(tempDir(t), "locked")
	child := foreigntest.Child(t, "LOCKED_FILE="+path)
	orders, _ := child.StdinPipe()
	answers, _ := child.StdoutPipe()
	child.Stderr = os.Stderr
	if err := child.Start(); err != nil {
		t.Fatal(err)
	}
	locker := NewLocker(path)
	t.Cleanup(func() {
		locker.Close()
		orders.Close()
		child.Wait()
	})
	return locker, peer{t, orders, bufio.NewScanner(answers)}
}

func obey(locker *Locker) {
	for orders := bufio.NewScanner(os.Stdin); orders.Scan(); {
		var kind rune
		var start, length int64
		var wait bool
		if _, err := fmt.Sscan(orders.Text(), &kind, &start, &length, &wait); err != nil {
			fmt.Println(locker.Survey(lockedBytes))
		} else {
			fmt.Println(locker.Set(kind, start, length, wait))
		}
	}
}

func (p peer) ask(order ...any) string {
	fmt.Fprintln(p.orders, order...)
	if !p.answers.Scan() {
		p.t.Error("the other process has ended")
	}
	return p.answers.Text()
}

// Two processes lock, convert and release random ranges, against a model with a letter for each byte.
func TestRecordLocksFollowPOSIX(t *testing.T) {
	locker, other := startPeer(t)
	free := strings.Repeat("-", lockedBytes)
	model, random := [2]string{free, free}, rand.New(rand.NewPCG(1, 2))
	for step := range 200 {
		who, kind, start := random.IntN(2), rune("rw--"[random.IntN(4)]), random.IntN(lockedBytes)
		// The last letter stands for all the rest, which only the length 0 reaches.
		length := random.IntN(min(5, lockedBytes-start))
		end := start + length
		if length == 0 {
			end = lockedBytes
		}
		inTheWay := map[rune]string{'r': "w", 'w': "rw"}[kind]
		granted := !strings.ContainsAny(model[1-who][start:end], inTheWay)
		if granted {
			model[who] = model[who][:start] + strings.Repeat(string(kind), end-start) + model[who][end:]
		}
		if length > 0 && step%3 == 0 {
			start, length = end, -length
		}

		var got string
		if who == 0 {
			got = strings.TrimSpace(fmt.Sprintln(locker.Set(kind, int64(start), int64(length), false)))
		} else {
			got = other.ask(kind, start, length, false)
		}
		seen := [2]string{other.ask("survey"), locker.Survey(lockedBytes)}
		if got != fmt.Sprint(granted, nil) || seen != model {
			t.Fatalf("step %d, process %d, %c at %d+%d: got %s and %q; want %v and %q", step, who, kind, start, length, got, seen, granted, model)
		}
	}
	if locker.Close(); other.ask("survey") != free {
		t.Error("closing the file left locks")
	}
}

func TestARecordLockCanBeAwaited(t *testing.T) {
	locker, other := startPeer(t)
	if got := other.ask('w', 3, 1, false); got != "true <nil>" {
		t.Fatal(got)
	}
	done := make(chan string)
	go func() { done <- fmt.Sprint(locker.Set('r', 0, 0, true)) }()
	select {
	case got := <-done:
		t.Fatalf("it did not wait, and gave %s", got)
	case <-time.After(100 * time.Millisecond):
	}
	other.ask('-', 0, 0, false)
	select {
	case got := <-done:
		if seen := other.ask("survey"); got != "true <nil>" || seen != strings.Repeat("r", lockedBytes) {
			t.Errorf("got %s, and the other process sees %s", got, seen)
		}
	case <-time.After(time.Minute):
		t.Fatal("it is still waiting")
	}
}
