//go:build amd64 || arm64

package goruntime

// processors holds, by id, the Ps that have been noted. The runtime never frees a P, and its own
// list of them cannot be reached.
var processors [4096]uintptr

// NoteProcessor lets Holders find the current P. The caller cannot be preempted.
//
//go:nosplit
//go:norace
func NoteProcessor() {
	if Layout.Locks == 0 {
		return
	}
	p := *G(getg()).Thread().Word(Layout.P)
	if id := uint32(*wordAt(p)); id < uint32(len(processors)) && processors[id] != p {
		processors[id] = p
	}
}

// Holders calls visit with the thread of each noted P that has one.
//
//go:nosplit
//go:norace
func Holders(visit func(M)) {
	for _, p := range &processors {
		if p == 0 {
			continue
		}
		if m := *wordAt(p + Layout.Holder); m != 0 {
			visit(M(m))
		}
	}
}
