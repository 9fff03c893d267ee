//go:build !(windows && (amd64 || arm64))

package goruntime

// NoteProcessor does nothing: only on Windows must rustgo find the threads that run its calls.
//
//go:nosplit
func NoteProcessor() {}
