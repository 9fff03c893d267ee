package rustgo

import (
	"fmt"
	"io"

	"github.com/rustgo/rustgo/internal/symbols"
)

// Panic is the value with which a call panics when Rust code has panicked.
// By then Rust has unwound: its destructors have run, and the package works as
// before.
type Panic struct {
	// Message is what was passed to panic!, if that was text.
	Message string
	// File, Line and Column locate the panic in the Rust source.
	File         string
	Line, Column int
	// Callers holds the return addresses of the Rust frames, innermost first.
	Callers []uintptr
}

// Error returns the panic's place and message.
func (p *Panic) Error() string {
	if p.File == "" {
		return "rust panic: " + p.Message
	}
	return fmt.Sprintf("rust panic at %s:%d:%d: %s", p.File, p.Line, p.Column, p.Message)
}

// Backtrace returns the Rust frames that led to the panic, innermost first,
// each as a function and an indented file and line.
func (p *Panic) Backtrace() string {
	return symbols.Backtrace(p.Callers)
}

// Format prints what Error returns and, for %+v, the backtrace after it.
func (p *Panic) Format(f fmt.State, verb rune) {
	if verb == 'v' && f.Flag('+') {
		_, _ = io.WriteString(f, p.Error()+"\n"+p.Backtrace())
		return
	}
	fmt.Fprintf(f, fmt.FormatString(f, verb), p.Error())
}
