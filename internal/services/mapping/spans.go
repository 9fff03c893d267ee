//go:build (linux || darwin || freebsd || windows) && (amd64 || arm64)

package mapping

import (
	"slices"
	"sort"
	"sync"
)

// pages is a range of addresses.
type pages struct{ start, end uintptr }

func (p pages) size() uintptr { return p.end - p.start }

// A region is what one mmap made.
type region struct {
	anonymous, shared bool
	// name is the file's, and offset that of the byte at the address origin.
	name   string
	offset int64
	origin uintptr
	//lint:ignore U1000 only Windows has any
	allocation
}

// A span is some of a region's pages, which have one protection.
type span struct {
	pages
	protection int
	*region
}

// mapped has all that images have mapped. Pages are unmapped only under its lock, so a span is
// never left from an older mapping at the same address.
var mapped spanList

type spanList struct {
	sync.Mutex
	spans []span // by address, and apart
}

// overlapping returns the indices of the spans that share an address with p.
func (l *spanList) overlapping(p pages) (first, end int) {
	first = sort.Search(len(l.spans), func(i int) bool { return l.spans[i].end > p.start })
	end = sort.Search(len(l.spans), func(i int) bool { return l.spans[i].start >= p.end })
	return first, max(first, end)
}

// within returns the parts of spans that lie in p, and whether they are all of it.
func (l *spanList) within(p pages) (spans []span, whole bool) {
	first, end := l.overlapping(p)
	var size uintptr
	for _, s := range l.spans[first:end] {
		s.pages = pages{max(s.start, p.start), min(s.end, p.end)}
		spans, size = append(spans, s), size+s.size()
	}
	return spans, size == p.size()
}

// remove cuts p out of the spans, and returns the index at which it would be.
func (l *spanList) remove(p pages) int {
	first, end := l.overlapping(p)
	if first == end {
		return first
	}
	before, after := l.spans[first], l.spans[end-1]
	l.spans = slices.Delete(l.spans, first, end)
	if after.start = p.end; after.start < after.end {
		l.spans = slices.Insert(l.spans, first, after)
	}
	if before.end = p.start; before.start < before.end {
		l.spans = slices.Insert(l.spans, first, before)
		first++
	}
	return first
}

// put adds s, in place of whatever had its addresses.
func (l *spanList) put(s span) {
	at := l.remove(s.pages)
	l.spans = slices.Insert(l.spans, at, s)
}
