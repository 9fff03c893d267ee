// Package limited is the fixture whose crate has a small stack, and installs loggers of its own.
package limited

//go:generate go tool rustgo generate
