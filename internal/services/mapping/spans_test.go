//go:build (linux || darwin || freebsd || windows) && (amd64 || arm64)

package mapping

import (
	"math/rand/v2"
	"testing"
)

func TestSpansAgreeWithATableOfPages(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var list spanList
	var table [24]*region
	some := func() pages {
		start := random.IntN(len(table))
		return pages{uintptr(start), uintptr(start + 1 + random.IntN(len(table)-start))}
	}
	for range 5000 {
		p, owner := some(), new(region)
		if random.IntN(3) == 0 {
			list.remove(p)
			owner = nil
		} else {
			list.put(span{pages: p, region: owner})
		}
		for page := p.start; page < p.end; page++ {
			table[page] = owner
		}

		asked := some()
		spans, whole := list.within(asked)
		var got, want [len(table)]*region
		for _, s := range spans {
			for page := s.start; page < s.end; page++ {
				got[page] = s.region
			}
		}
		wantWhole := true
		for page := asked.start; page < asked.end; page++ {
			want[page], wantWhole = table[page], wantWhole && table[page] != nil
		}
		if got != want || whole != wantWhole {
			t.Fatalf("in %v: got %v, whole %v; want %v, whole %v", asked, got, whole, want, wantWhole)
		}
	}
}
