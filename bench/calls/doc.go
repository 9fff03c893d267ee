// Package calls measures what a call into Rust costs, beside Go, cgo and purego.
package calls
