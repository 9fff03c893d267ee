package stack

import "github.com/rustgo/rustgo/internal/goruntime"

// Fatal stops the program, as the runtime's own fatal errors do: it prints
// "fatal error: rustgo: ", the message and the Go caller's traceback, and exits
// with status 2. Nothing can recover from it. The caller must be outside any
// syscall state, with the profiler's mark clear.
func Fatal(message string) {
	goruntime.Throw("rustgo: " + message)
}
