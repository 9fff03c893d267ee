// Package emit writes the assembly and Go that implement declarations.
//
// Each declaration becomes three routines:
//
//   - the stub, under the declared name, which holds the fast path;
//   - its twin, which hands the call to package stubs when the fast path does not apply;
//   - the body, a C function that makes the call given the address of Go's arguments.
//
// What they expect of the runtime is version 2 of the contract in package stubs.
package emit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rustgo/rustgo/cmd/directcgo/internal/abi"
	"github.com/rustgo/rustgo/cmd/directcgo/internal/decl"
)

// Target is a platform for which code can be generated.
type Target struct {
	OS, Arch   string
	convention abi.Convention
}

// Targets lists every platform, with Linux first for each architecture.
var Targets = []Target{
	{"linux", "amd64", abi.SystemV},
	{"darwin", "amd64", abi.SystemV},
	{"windows", "amd64", abi.Win64},
	{"linux", "arm64", abi.AAPCS64},
	{"darwin", "arm64", abi.Apple},
	{"windows", "arm64", abi.WinARM64},
}

// Offsets in version 2 of the contract: in the table, then in a stack's record.
const (
	tableSaved = 8
	tableCache = 16
	cacheShift = 8
	cacheBits  = 12

	recordGaveWay = 4
	recordSP      = 8
	recordPC      = 24
	recordWay     = 32
	recordOwner   = 64
	recordBase    = 72
	recordLimit   = 80
	recordReturn  = 88

	// maxPointers is the most Go pointers that a description holds.
	maxPointers = 24
)

// machine writes the instructions of one architecture. Go's arguments are found
// from one base register and C's frame from another, and C preserves both.
type machine interface {
	stub(c *call)
	twin(c *call)
	body(c *call)
	mover
}

// Assembly returns the routines for p's declarations.
func (t Target) Assembly(p *decl.Package) string {
	w := new(writer)
	var m machine = &arm64{writer: w, windows: t.OS == "windows"}
	if t.Arch == "amd64" {
		m = newAMD64(w, t.OS == "windows")
	}
	w.line(`#include "funcdata.h"`)
	w.line(`#include "textflag.h"`)
	for _, f := range p.Funcs {
		c := newCall(f, t.convention)
		arguments, results := c.pointers()
		// On windows/arm64 the stack's bounds are left to the runtime.
		fast := !c.Blocking && len(arguments)+len(results) <= maxPointers && t.OS+t.Arch != "windowsarm64"
		if fast {
			w.words(c.wayName(), slices.Concat([]int{1, len(arguments), len(results)}, arguments, results))
		}
		w.line("\nTEXT ·%s(SB), NOSPLIT|NOFRAME, $0-%d", c.Name, c.goSize)
		if fast {
			m.stub(c)
		}
		w.op("JMP ·%s(SB)", twinName(f))
		flags := ""
		if len(c.addresses()) > 0 {
			flags = "NOSPLIT, "
		}
		w.line("\nTEXT ·%s(SB), %s$16-%d", twinName(f), flags, c.goSize)
		w.op("NO_LOCAL_POINTERS")
		m.twin(c)
		w.line("\nTEXT %s(SB), NOSPLIT|NOFRAME, $0", c.bodyName())
		m.body(c)
	}
	return w.String()
}

func twinName(f *decl.Func) string { return "directcgo_" + f.Name }

type writer struct {
	strings.Builder
	loops int
}

func (w *writer) line(format string, args ...any) { fmt.Fprintf(w, format+"\n", args...) }

func (w *writer) op(format string, args ...any) { w.line("\t"+format, args...) }

// words defines a symbol that holds a uint32 for each value.
func (w *writer) words(name string, values []int) {
	w.line("")
	for i, value := range values {
		w.line("DATA %s+%d(SB)/4, $%d", name, 4*i, value)
	}
	w.line("GLOBL %s(SB), RODATA|NOPTR, $%d", name, 4*len(values))
}

// loop starts a loop and returns its label.
func (w *writer) loop() string {
	w.loops++
	w.line("loop%d:", w.loops)
	return fmt.Sprint("loop", w.loops)
}
