// Package script is the fixture that runs Rhai, whose engine and values are not Send.
// docs/threads.md quotes it.
package script

//go:generate go tool rustgo generate
