// Package sample has one export for each thing that a platform, a Go release or
// a build mode could break.
package sample

//go:generate go tool rustgo generate
