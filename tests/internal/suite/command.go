package suite

import (
	"context"
	"os/exec"
	"testing"
	"time"
)

// Deadline is how long any one command may take, with a cold cache on a busy machine.
const Deadline = 10 * time.Minute

// Command is [exec.Command] for a command that is killed at the [Deadline], or when the test ends.
func Command(t *testing.T, name string, args ...string) *exec.Cmd {
	// Not the test's own context, which ends before its clean-up functions run commands.
	ctx, cancel := context.WithTimeout(context.Background(), Deadline)
	t.Cleanup(cancel)
	command := exec.CommandContext(ctx, name, args...)
	// The command's children may keep its output open.
	command.WaitDelay = time.Minute
	return command
}
