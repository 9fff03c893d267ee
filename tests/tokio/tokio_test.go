package tokio

import (
	"context"
	"io"
	"net"
	"runtime"
	"testing"
	"time"
)

// limit returns a context that ends a test which hangs.
func limit(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(context.Background(), 100*time.Second)
	t.Cleanup(cancel)
	return ctx
}

func TestTimers(t *testing.T) {
	const nap = 5 * time.Millisecond
	began := time.Now()
	if err := Sleep(limit(t), nap); err != nil || time.Since(began) < nap-time.Millisecond {
		t.Errorf("got %v after %v", err, time.Since(began))
	}
	ctx, cancel := context.WithTimeout(context.Background(), nap)
	defer cancel()
	if err := Sleep(ctx, time.Hour); err != context.DeadlineExceeded {
		t.Errorf("got %v", err)
	}
}

func TestTasks(t *testing.T) {
	if got, err := BlockOnATask(2); got != 4 || err != nil {
		t.Errorf("got %v, %v", got, err)
	}
	ctx := limit(t)
	got, err := Relay(ctx, func() uint32 {
		inner, _ := DoubleElsewhere(ctx, 21)
		return inner
	})
	if got != 42 || err != nil {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestTaskAwaitsAContextAndDestructorsSpawn(t *testing.T) {
	ctx, cancel := context.WithCancel(context.Background())
	started, before := make(chan bool), Farewells()
	job := NewJob(ctx, func() { close(started) })
	<-started
	cancel()
	if err := job.Wait(limit(t)); err != context.Canceled {
		t.Errorf("got %v", err)
	}
	job.Close()
	// The collector drops this one.
	NewJob(ctx, func() {})
	for hang := limit(t); Farewells() != before+2; time.Sleep(time.Millisecond) {
		if runtime.GC(); hang.Err() != nil {
			t.Fatal("a destructor's task never ran")
		}
	}
}

func TestCancelClosesTheSocket(t *testing.T) {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	ctx, cancel := context.WithCancel(limit(t))
	defer cancel()
	served := make(chan bool)
	go func() {
		defer close(served)
		for _, answers := range []bool{true, false} {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			question := make([]byte, 2)
			if io.ReadFull(conn, question); answers {
				conn.Write(question)
			} else {
				cancel()
				conn.SetDeadline(time.Now().Add(100 * time.Second))
				if _, err := conn.Read(question); err != io.EOF {
					t.Errorf("the server got %v", err)
				}
			}
			conn.Close()
		}
	}()
	address := listener.Addr().(*net.TCPAddr).AddrPort()
	if answer, err := Ask(ctx, address, []byte("hi")); string(answer) != "hi" || err != nil {
		t.Fatalf("got %q, %v", answer, err)
	}
	if _, err := Ask(ctx, address, []byte("hi")); err != context.Canceled {
		t.Fatalf("got %v", err)
	}
	<-served
}

func TestBusyFutureHeedsItsContext(t *testing.T) {
	room := NewRoom()
	defer room.Close()
	for _, chatter := range []func(context.Context) error{Chatter, room.Chatter} {
		ctx, cancel := context.WithTimeout(context.Background(), 20*time.Millisecond)
		defer cancel()
		if err := chatter(ctx); err != context.DeadlineExceeded {
			t.Errorf("got %v", err)
		}
	}
}

func TestPollsNestInAHome(t *testing.T) {
	ctx, room := limit(t), NewRoom()
	defer room.Close()
	got, err := room.Depth(ctx, func() int {
		inner, err := room.Depth(ctx, func() int { return 0 })
		if err != nil {
			t.Error(err)
		}
		return inner
	})
	if got != 2 || err != nil {
		t.Errorf("got %v, %v", got, err)
	}
}
