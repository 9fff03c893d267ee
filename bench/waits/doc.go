// Package waits measures waiting and waking in Rust.
package waits
