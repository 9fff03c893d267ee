package std

import (
	"os"
	"runtime/pprof"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/rustgo/rustgo/internal/foreigntest"
)

// deadline stops the program, with every goroutine's stack, if the test hangs.
func deadline(t *testing.T) {
	timer := time.AfterFunc(100*time.Second, func() {
		_ = pprof.Lookup("goroutine").WriteTo(os.Stderr, 1)
		panic(t.Name() + " hangs")
	})
	t.Cleanup(func() { timer.Stop() })
}

func until(done func() bool) {
	for !done() {
		time.Sleep(time.Millisecond)
	}
}

func spawn(group *sync.WaitGroup, body func()) {
	group.Add(1)
	go func() {
		defer group.Done()
		body()
	}()
}

// Each waiter's mark lies on its goroutine's stack, which is the hardest case.
func TestACrowdOfWaitersTakesFewThreads(t *testing.T) {
	size := "CROWD=25000"
	if testing.Short() {
		size = "CROWD=300"
	}
	foreigntest.PassInChild(t, func() {
		crowd, _ := strconv.Atoi(os.Getenv("CROWD"))
		for _, c := range []struct {
			way   string
			timed bool
		}{
			{"channel", false}, {"channel", true}, {"condition", false}, {"condition", true},
			{"park", false}, {"park", true}, {"parking_lot", false}, {"parking_lot", true},
			{"mutex", false}, {"reader", false}, {"writer", false}, {"once", false}, {"join", false},
		} {
			door, calls := NewDoor(), crowd
			if c.way == "join" {
				calls /= 2 // the threads that they join wait too
			}
			var waiters sync.WaitGroup
			door.Hold(func() {
				for range calls {
					spawn(&waiters, func() {
						var mark [1]byte
						if door.Wait(c.way, c.timed, &mark); mark[0] != 1 {
							t.Errorf("%v: the mark is %d", c, mark[0])
						}
					})
				}
				until(func() bool { return door.Arrived() == crowd })
				time.Sleep(10 * time.Millisecond)
			})
			waiters.Wait()
			if threads := pprof.Lookup("threadcreate").Count(); threads > 50 {
				t.Fatalf("%v: %d waiters took %d threads", c, crowd, threads)
			}
		}
	}, "GOMAXPROCS=2", size)
}

var onHeap = make([]byte, 0, 1)

// Each way to give a ticket. With a buffer on its stack, a call wakes through the mailbox.
var givers = map[string]func(*testing.T, *Tickets){
	"call-out": func(_ *testing.T, tickets *Tickets) { tickets.Give(onHeap) },
	"mailbox": func(t *testing.T, tickets *Tickets) {
		// This leaves a free Rust stack at hand. Without one, Give would get a copy of its buffer.
		tickets.Sleeps()
		var marks [3]byte
		if tickets.Give(marks[:]); marks != [3]byte{1, 1, 1} {
			t.Errorf("the marks are %v", marks)
		}
	},
}

func TestNotifyOneWakesOne(t *testing.T) {
	const crowd = 300
	for name, give := range givers {
		t.Run(name, func(t *testing.T) {
			deadline(t)
			tickets, served := NewTickets(), make(chan bool)
			for i := range crowd {
				go func() {
					tickets.Take(i%2 == 0)
					served <- true
				}()
			}
			until(func() bool { return tickets.Sleeps() >= crowd })
			for range crowd {
				give(t, tickets)
				<-served
			}
			// Every sleep has ended in a wake-up.
			if wakeUps := tickets.Sleeps(); wakeUps > 2*crowd {
				t.Errorf("%d calls of notify_one made %d wake-ups", crowd, wakeUps)
			}
		})
	}
}

func TestNoWakeUpIsLost(t *testing.T) {
	const rounds = 2000
	foreigntest.Disturb(t)
	deadline(t)
	var players sync.WaitGroup
	for _, give := range givers {
		for _, timed := range []bool{false, true} {
			ping, pong := NewTickets(), NewTickets()
			give(t, ping)
			for _, turn := range [][2]*Tickets{{ping, pong}, {pong, ping}} {
				spawn(&players, func() {
					for range rounds {
						turn[0].Take(timed)
						give(t, turn[1])
					}
				})
			}
		}
	}
	players.Wait()
}

func TestATimeLimitIsNeverEarly(t *testing.T) {
	deadline(t)
	for _, limit := range []time.Duration{0, 1, 50 * time.Microsecond, 3 * time.Millisecond} {
		if !NewTickets().TimesOut(limit) {
			t.Errorf("a wait for %v ended without a cause", limit)
		}
	}
}

// This is the remedy that docs/calls.md gives.
func TestACallbackOfOnePoolMayUseAnother(t *testing.T) {
	deadline(t)
	sum := SumInOwnPool(100, func(n uint64) uint64 {
		numbers := make([]uint64, 8)
		AddInParallel(numbers, n)
		return numbers[7]
	})
	if sum != 4950 {
		t.Errorf("the sum is %d", sum)
	}
}
