//go:build linux && amd64

package tools

import (
	"bufio"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// An emulator's timings mean nothing, so on arm64 the price of a call is counted in instructions.
func TestInstructionsOnArm64(t *testing.T) {
	need(t, "qemu", "rust-targets")
	command := exec.Command("qemu-aarch64", "-singlestep", "-d", "exec,nochain", "-D", "/dev/stdout", build(t, "counted", "GOARCH=arm64"))
	trace, err := command.StdoutPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	// Each line has a thread, and ends with a symbol. The program calls mark between its calls.
	var counts []int
	since := map[string]int{}
	for lines := bufio.NewScanner(trace); lines.Scan(); {
		thread, _, _ := strings.Cut(lines.Text(), ":")
		if since[thread]++; strings.HasSuffix(lines.Text(), "main.mark") {
			counts, since[thread] = append(counts, since[thread]), 0
		}
	}
	const marks, rounds = 6, 20
	if err := command.Wait(); err != nil || len(counts) != marks*rounds {
		t.Fatalf("%d marks: %v", len(counts), err)
	}
	least := slices.Clone(counts[:marks])
	for i, count := range counts {
		least[i%marks] = min(least[i%marks], count)
	}
	goCall, goCallee := least[1], least[3]
	for _, c := range []struct {
		way        string
		more, most int
	}{
		{"direct", least[2] - goCall, 12},
		{"direct with a callee", least[4] - goCallee, 24},
		{"switched", least[5] - goCall, 40},
	} {
		if t.Logf("%s: %d instructions more than Go", c.way, c.more); c.more > c.most {
			t.Errorf("%s may take %d more", c.way, c.most)
		}
	}
}
