// Package native times the examples' crates in ordinary Rust programs, which
// are the limit of what a binding can reach.
package native

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// Run benchmarks the program of that name on an input. The program must give
// the result want, which shows that it does the same work as the Go code.
//
// The program stays up, so only one exchange over a pipe is timed with its rounds.
func Run(b *testing.B, want int, input []byte, program string, arguments ...string) {
	command := exec.Command(build(b, program), arguments...)
	command.Stderr = os.Stderr
	requests, err := command.StdinPipe()
	check(b, err)
	stdout, err := command.StdoutPipe()
	check(b, err)
	check(b, command.Start())
	defer command.Wait()
	defer requests.Close()

	replies := bufio.NewReader(stdout)
	rounds := func(count int) {
		fmt.Fprintln(requests, count)
		var got int
		if _, err := fmt.Fscanln(replies, &got); err != nil || got != want {
			b.Fatalf("%s gave %d, want %d: %v", command, got, want, err)
		}
	}
	fmt.Fprintf(requests, "%d\n%s", len(input), input)
	rounds(1)
	b.ResetTimer()
	rounds(b.N)
	b.StopTimer()
}

var built = map[string]string{}

// build returns a program's path. The caller's package lies beside this one.
func build(b *testing.B, program string) string {
	if built[program] == "" {
		cargo := exec.Command("cargo", "build", "--quiet", "--locked", "--release", "--bin="+program, "--message-format=json-render-diagnostics")
		cargo.Dir, cargo.Stderr = "../native/rust", os.Stderr
		output, err := cargo.Output()
		check(b, err)
		for line := range strings.Lines(string(output)) {
			var message struct{ Executable string }
			if json.Unmarshal([]byte(line), &message) == nil && message.Executable != "" {
				built[program] = message.Executable
			}
		}
	}
	return built[program]
}

func check(b *testing.B, err error) {
	if err != nil {
		b.Helper()
		b.Fatal(err)
	}
}
