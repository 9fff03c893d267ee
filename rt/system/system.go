// Package system gives Rust code its files, memory maps, pipes and polling. It is apart from core to
// keep other programs small. A generated package imports it, for that effect alone, unless its Rust
// code is known to do without.
package system

import "github.com/rustgo/rustgo/internal/goruntime"

func init() { goruntime.OpenPoller() }
