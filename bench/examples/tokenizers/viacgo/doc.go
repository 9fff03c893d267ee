// Package viacgo is examples/tokenizers with the cgo backend. Its crate is slow
// to build, so only `make bench` generates it.
package viacgo
