// Package system gives Rust code its files, memory maps, pipes and polling. It is apart from core to
// keep other programs small. A generated package imports it, for that effect alone, unless its Rust
// code is known to do without.
package system

import "time"

// Go's first timer opens its poller, and stops the program if Rust has used up the descriptors by then.
func init() { time.AfterFunc(time.Hour, func() {}).Stop() }
