// Package tokio is generated from a crate with the feature tokio, which builds no runtime itself.
package tokio

//go:generate go tool rustgo generate
