package types

import (
	"errors"
	"fmt"
	"iter"
	"maps"
	"runtime"
	"slices"
	"testing"
)

// outcomes returns each item of seq, or its error's text.
func outcomes[T any](seq iter.Seq2[T, error]) (all []any) {
	for item, err := range seq {
		if err != nil {
			all = append(all, err.Error())
		} else {
			all = append(all, item)
		}
	}
	return all
}

func newShelf(keys ...string) *Shelf {
	s := NewShelf()
	for i, key := range keys {
		s.Put(key, uint32(i))
	}
	return s
}

func TestSequencesFromRust(t *testing.T) {
	words := SplitWords("a b")
	equal(t, list(slices.Collect(words), slices.Collect(words)), list([]string{"a", "b"}, []string{"a", "b"}))
	equal(t, maps.Collect(newShelf("a", "b").All()), map[string]uint32{"a": 0, "b": 1})
	for counter := range Countdown(1) {
		equal(t, counter.Finish(), 0)
	}
	refuses(t, "text", "UTF-8", func() { SplitWords("\xff")(nil) })

	shelf := newShelf("a", "b")
	for value := range shelf.ValuesMut() {
		*value += 10
	}
	equal(t, maps.Collect(shelf.All()), map[string]uint32{"a": 10, "b": 11})
}

func TestSequencesWithErrors(t *testing.T) {
	texts := []string{"1", "x", "3"}
	parsed := ParseEach(texts)
	texts[0] = "2"
	equal(t, outcomes(parsed), list(int32(2), "invalid digit found in string", int32(3)))
	equal(t, outcomes(ParseEach([]string{"\xff"})), list("ParseEach: argument texts: [0]: invalid UTF-8 at byte 0"))
	equal(t, outcomes(Countdown(-1)), list("Countdown: argument from: -1 is negative"))
	equal(t, outcomes(LookUpEach(nil)), list("no keys"))
	equal(t, outcomes(LookUpEach([]string{"a"})), list(struct{ F0, F1 uint8 }{1, 2}))
	for _, err := range LookUpEach([]string{"b", "c"}) {
		equal(t, errors.Is(err, LookupErrorMissing{"b"}), true)
		break
	}
}

func TestAnIteratorIsDroppedHoweverTheLoopEnds(t *testing.T) {
	for name, loop := range map[string]func(){
		"break": func() {
			for n := range Naturals() {
				if n == 3 {
					break
				}
			}
		},
		"panic": func() {
			equal(t, recovered(func() { Naturals()(func(uint64) bool { panic("body") }) }), "body")
		},
		"Goexit": func() {
			Naturals()(func(uint64) bool { runtime.Goexit(); return true })
		},
		"Pull": func() {
			next, stop := iter.Pull(Naturals())
			equal(t, list(next()), list(uint64(0), true))
			onNewStack(func() { equal(t, list(next()), list(uint64(1), true)) })
			stop()
		},
		"Pull on a locked thread": func() {
			// With cgo, Go would stop the program: see docs/cgo.md.
			if !usesCgo {
				runtime.LockOSThread()
				defer runtime.UnlockOSThread()
			}
			next, stop := iter.Pull(Naturals())
			equal(t, list(next()), list(uint64(0), true))
			stop()
		},
	} {
		before := GuardsDropped()
		onNewStack(loop)
		if dropped := GuardsDropped() - before; dropped != 1 {
			t.Errorf("%s dropped the iterator %d times", name, dropped)
		}
	}
}

func TestALoopHoldsItsObject(t *testing.T) {
	shelf := newShelf("a", "b", "c")
	for _, value := range shelf.All() {
		equal(t, shelf.Pulled(), uint64(value)+1)
		refuses(t, "s", "in use", func() { shelf.Put("d", 0) })
		if value == 1 {
			break
		}
	}
	shelf.Put("d", 0)
	equal(t, shelf.Pulled(), 2)
}

// A sequence that Go passes runs on another goroutine, for which these calls would wait in vain.
func TestALoopHoldsTheObjectOfASequenceThatRustPulls(t *testing.T) {
	shelf := newShelf("a", "b")
	for range Doubled(shelf.SignedValues()) {
		refuses(t, "s", "in use", func() { shelf.Put("c", 0) })
	}
	shelf.PutFirst(func(yield func(string) bool) {
		defer refuses(t, "s", "in use", func() { shelf.Put("c", 0) })
		yield("d")
	})
	equal(t, slices.Sorted(maps.Keys(maps.Collect(shelf.All()))), []string{"a", "b", "d"})
}

// The goroutine that serves the pull is not the one that then calls.
func TestAPausedSequenceHoldsItsObjectWhoeverPulled(t *testing.T) {
	shelf := newShelf("a", "b")
	put := func() { refuses(t, "s", "in use", func() { shelf.Put("c", 0) }) }
	PullOnThreadThen(shelf.SignedValues(), put)

	feed := NewFeed(shelf.SignedValues())
	equal(t, list(feed.Pull()), list(int32(0), true))
	put()
	feed.Close()
	shelf.Put("c", 0)
}

// counting counts for ever, and notes how far it got once it is stopped.
func counting(reached *int) iter.Seq[int] {
	return func(yield func(int) bool) {
		n := 1
		defer func() { *reached = n }()
		for yield(n) {
			n++
		}
	}
}

func TestSequencesFromGo(t *testing.T) {
	reached := 0
	equal(t, SumFirst(0, counting(&reached)), 0)
	equal(t, reached, 0)
	equal(t, SumFirst(3, counting(&reached)), 6)
	equal(t, reached, 3)
	equal(t, SumFirst(9, slices.Values([]int{4, 5})), 9)
	equal(t, slices.Collect(Doubled(slices.Values([]int32{1, -2}))), []int32{2, -4})

	refuses(t, "numbers", "nil", func() { SumFirst(1, nil) })
	refuses(t, "numbers", "-1 is negative", func() { SumFirst(1, slices.Values([]int{-1})) })
	equal(t, recovered(func() { SumFirst(1, func(func(int) bool) { panic("sequence") }) }), "sequence")
	onNewStack(func() {
		SumFirst(1, func(func(int) bool) { runtime.Goexit() })
		t.Error("the goroutine outlived Goexit")
	})
}

func TestRustCanPullFromAnotherThread(t *testing.T) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	stopped := false
	first, _ := FirstOnThread(func(yield func(string) bool) { stopped = !yield("a") })
	equal(t, list(first, stopped), list("a", true))
}

func TestASequenceCannotReenterItsCall(t *testing.T) {
	type entry = struct {
		F0 string
		F1 uint32
	}
	shelf := NewShelf()
	shelf.Extend(func(yield func(entry) bool) {
		yield(entry{fmt.Sprint(recovered(func() { shelf.Pulled() }) != nil), 1})
	})
	equal(t, maps.Collect(shelf.All()), map[string]uint32{"true": 1})
}
