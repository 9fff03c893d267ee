package crates

import (
	_ "embed"
	"strings"
	"sync"
	"testing"

	"github.com/rustgo/rustgo"
	"github.com/rustgo/rustgo/tests/std"
)

// native is the output of `cargo run --example native`, which cannot be run from every test platform.
//
//go:embed testdata/native.txt
var native string

func TestCratesGiveWhatTheyGiveNatively(t *testing.T) {
	lines := strings.Split(strings.TrimSpace(strings.ReplaceAll(native, "\r", "")), "\n")
	if len(lines) != len(Cases()) {
		t.Errorf("the cases are %q, but natively there are %d", Cases(), len(lines))
	}
	for _, line := range lines {
		name, want, _ := strings.Cut(line, ": ")
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var all sync.WaitGroup
			for range 3 {
				all.Add(1)
				go func() {
					defer all.Done()
					if got, err := Run(name); got != want || err != nil {
						t.Errorf("got  %s (error %v)\nwant %s", got, err, want)
					}
				}()
			}
			all.Wait()
		})
	}
}

func TestTwoVersionsOfOneCrate(t *testing.T) {
	if old, later := std.UnicodeVersion(), UnicodeVersion(); old != 15 || later <= old {
		t.Errorf("the packages know Unicode %d and %d", old, later)
	}
}

func TestMemStatsSumOverPackages(t *testing.T) {
	var one, both rustgo.MemStats
	Cases()
	rustgo.ReadMemStats(&one)
	std.Hold(1, 1<<20)
	defer std.Release()
	rustgo.ReadMemStats(&both)
	if one.HeapSys == 0 || both.HeapAlloc < one.HeapAlloc+1<<20 {
		t.Errorf("one package: %+v; both: %+v", one, both)
	}
}
