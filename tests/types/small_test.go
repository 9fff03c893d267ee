package types

import (
	"strconv"
	"strings"
	"sync"
	"testing"
)

// traySize is how many bytes a tray holds: see docs/wire.md.
const traySize = 504

// A small result comes back in the tray of a Rust stack, and any other on the heap.
func TestResultsOfEverySizeAroundTheTray(t *testing.T) {
	for size := range 2 * traySize {
		text := strings.Repeat("x", size)
		equal(t, Repeat("x", size), text)
		equal(t, Trim(" "+text), text)
		equal(t, Zeros(size), make([]byte, size))
	}
	var want []string
	for count := range uint32(traySize / 4) {
		want = append(want, "number "+strconv.Itoa(int(count)))
		equal(t, Numbers(count+1), want)
	}
}

// A goroutine can lose its processor before it has copied its result, and the next one there uses the same stack.
func TestNoCallOverwritesAnotherOnesResult(t *testing.T) {
	var group sync.WaitGroup
	for _, letter := range strings.Split("abcdefgh", "") {
		group.Add(1)
		go func() {
			defer group.Done()
			want := strings.Repeat(letter, 400)
			for range 20_000 {
				if got := Trim(want); got != want {
					t.Errorf("got %q, want only %s", got, letter)
					return
				}
			}
		}()
	}
	group.Wait()
}
