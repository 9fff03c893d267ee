package futures

import (
	"context"
	"iter"
	"runtime"
	"testing"
)

// collect returns the items, and the texts of the errors.
func collect[T any](seq iter.Seq2[T, error]) (all []any) {
	for item, err := range seq {
		if err != nil {
			all = append(all, err.Error())
		} else {
			all = append(all, item)
		}
	}
	return all
}

func TestStreamItems(t *testing.T) {
	gate := begin(t)
	const invalid = "invalid digit found in string"
	twice := Count(background, nil, 2)
	equal(t, append(collect(twice), collect(twice)...), list(uint64(0), uint64(1), uint64(0), uint64(1)))
	equal(t, collect(Numbers(background, "1 x 3")), list(uint8(1), invalid, uint8(3)))
	equal(t, collect(CountTo(background, "2")), list(uint8(0), uint8(1)))
	equal(t, collect(CountTo(background, "x")), list(invalid))
	equal(t, collect(Letters(background, "ab")), list('a', 'b'))
	equal(t, collect(Count(ended(), nil, 2)), list("context canceled"))
	for _, err := range Numbers(background, "\xff") {
		isRefusal(t, err, "text")
	}

	result := start(func() (words []string) {
		for word, err := range Words(background, gate, string([]byte("a b c"))) {
			words = append(words, must(word, err).F1)
		}
		return words
	})
	for range 4 {
		reached(gate, 1)
		churn()
		Open(gate, 1)
	}
	equal(t, result(), []string{"a", "b", "c"})
}

func TestStreamIsDroppedHoweverTheLoopEnds(t *testing.T) {
	gate, before := begin(t), Live()
	for range Count(background, nil, 9) {
		equal(t, Live(), before+1)
		break
	}
	equal(t, recovered(func() {
		for range Count(background, nil, 9) {
			panic("in the loop")
		}
	}), any("in the loop"))
	exited := make(chan struct{})
	go func() {
		defer close(exited)
		for range Count(background, nil, 9) {
			runtime.Goexit()
		}
	}()
	<-exited
	equal(t, Live(), before)

	// While it is pending.
	ctx, cancel := context.WithCancel(background)
	Open(gate, 1)
	result := start(func() []any { return collect(Count(ctx, &gate, 9)) })
	reached(gate, 1)
	cancel()
	equal(t, result(), list(uint64(0), "context canceled"))

	// Although it is always ready.
	ctx, cancel = context.WithCancel(background)
	defer cancel()
	var errs []error
	for _, err := range Count(ctx, nil, 1<<62) {
		cancel()
		errs = append(errs, err)
	}
	equal(t, errs, []error{nil, context.Canceled})
}
