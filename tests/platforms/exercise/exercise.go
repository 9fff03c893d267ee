// Package exercise calls everything in package sample, for the programs that
// the platform tests build. It imports little, since each build mode compiles
// its imports anew.
package exercise

import (
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/pprof"
	"strings"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/rustgo/rustgo"
	"github.com/rustgo/rustgo/internal/goruntime"
	"github.com/rustgo/rustgo/tests/platforms/sample"
)

// Main does what $EXERCISE names. By default it calls Run and prints "ok",
// followed by whether the fast paths were in use.
func Main() {
	switch os.Getenv("EXERCISE") {
	case "overflow":
		sample.Descend(1 << 40)
	case "wild":
		sample.ReadWild(0x1230)
	default:
		if err := Run(); err != nil {
			fmt.Println(err)
			os.Exit(1)
		}
		fmt.Printf("ok fast=%v\n", goruntime.Layout.OK && goruntime.Layout.Locks != 0)
	}
}

// Run checks every export on many goroutines, under the collector and the profiler.
func Run() error {
	if err := pprof.StartCPUProfile(io.Discard); err != nil {
		return err
	}
	defer pprof.StopCPUProfile()

	const goroutines, rounds = 8, 25
	before := sample.Count()
	results := make(chan error)
	for id := range uint64(goroutines) {
		go func() {
			var err error
			for round := uint64(0); round < rounds && err == nil; round++ {
				err = checkAll(id*rounds + round)
			}
			results <- err
		}()
	}
	var err error
	for left := goroutines; left > 0; {
		select {
		case result := <-results:
			err = errors.Join(err, result)
			left--
		case <-time.After(2 * time.Millisecond):
			runtime.GC()
		}
	}
	// The compiler would lend the string's own bytes, if it saw no write to them.
	text := strings.Repeat("a", 32)
	sample.Reverse((*[32]byte)([]byte(text)), &[32]byte{})
	misalignment, sum := sample.AlignedConstants()
	return errors.Join(err,
		equal("a string whose bytes were lent", text[0], 'a'),
		equal("AlignedConstants", [2]int{misalignment, int(sum)}, [2]int{0, 321}),
		equal("Count", sample.Count()-before, goroutines*rounds+1),
		equal("Outlast", givesWay(sample.Outlast), true),
		equal("OutlastSwitched", givesWay(sample.OutlastSwitched), true),
		equal("Fill", sample.Fill(8<<20), 8<<20),
		equal("Now", time.Since(sample.Now()).Abs() < time.Hour, true),
		equal("Go's own fault", strings.Contains(fmt.Sprint(recovered(func() { *nowhere = 1 })), "nil pointer"), true),
	)
}

var nowhere *int

// givesWay reports whether a collection can start and end while the call runs.
func givesWay(outlast func(words uint64) bool) bool {
	words, opened := (*[2]atomic.Uint32)(unsafe.Pointer(onHeap())), make(chan bool)
	go func() { opened <- outlast(uint64(uintptr(unsafe.Pointer(words)))) }()
	for words[0].Load() == 0 {
		time.Sleep(time.Millisecond)
	}
	runtime.GC()
	words[1].Store(1)
	defer runtime.KeepAlive(words)
	return <-opened
}

func checkAll(n uint64) error {
	sample.Count()
	sample.SpinBrief(200_000)
	sample.SpinBlocking(200_000)

	src, reversed, set := [32]byte{0: byte(n)}, [32]byte{}, [32]byte{}
	sample.Reverse(&reversed, &src)
	// After a buffer from the heap, the stub takes the next call, and has to hand it over.
	sample.SleepAndSet(onHeap(), 0)
	sample.SleepAndSet(&set, byte(n))
	reenter := func(x uint64) uint64 { return sample.Apply(x+1, sample.Descend) }
	failure, _ := recovered(func() { sample.Fail("on purpose") }).(*rustgo.Panic)
	tally := sample.NewTally()
	defer tally.Close()
	total, err := tally.Add(fmt.Sprint(n))
	_, notNumber := tally.Add("x")

	return errors.Join(
		equal("Add", sample.Add(n, 1<<40), n+1<<40),
		equal("Reverse", reversed, [32]byte{31: byte(n)}),
		equal("SleepAndSet", set[31], byte(n)),
		equal("Hypotenuse", sample.Hypotenuse(3, 4), 5),
		equal("Descend", sample.Descend(n*50), n*50),
		equal("Show", sample.Show(0)+sample.Show(1)+sample.Show(2), "text421.5"),
		equal("Distinct", sample.Distinct("a b a c b"), 3),
		equal("Apply", sample.Apply(n, reenter), 3*n+2),
		err,
		equal("Tally", total, n),
		equal("Tally's error", fmt.Sprint(notNumber), "invalid digit found in string"),
		equal("Gather", sample.Gather(3), 3),
		equal("Fail", failure != nil && strings.Contains(failure.Error(), "on purpose"), true),
		equal("a callback's panic", recovered(func() { sample.Apply(n, func(x uint64) uint64 { panic(x) }) }), any(n)),
	)
}

//go:noinline
func onHeap() *[32]byte { return new([32]byte) }

func equal[T comparable](name string, got, want T) error {
	if got != want {
		return fmt.Errorf("%s: got %v, want %v", name, got, want)
	}
	return nil
}

func recovered(f func()) (value any) {
	defer func() { value = recover() }()
	f()
	return nil
}
