// Package rustgo has the errors and statistics that programs meet when they call Rust through a
// generated package. To generate one, see the command cmd/rustgo.
//
// A Rust panic becomes a Go panic with a [*Panic]. A call whose arguments Rust's types do not
// allow is refused with an [*ArgumentError]. [ReadMemStats] reports Rust's memory, which Go's own
// statistics leave out.
package rustgo
