//go:build linux && amd64

package observed

import (
	"bufio"
	"slices"
	"strings"
	"testing"

	"github.com/rustgo/rustgo/tests/internal/suite"
)

// An emulator's timings mean nothing, so on arm64 the price of a call is counted in instructions.
func TestInstructionsOnArm64(t *testing.T) {
	suite.Need(t, "qemu", "rust-targets")
	command := suite.Command(t, "qemu-aarch64", "-singlestep", "-d", "exec,nochain", "-D", "/dev/stdout", build(t, "counted", "GOARCH=arm64"))
	trace, err := command.StdoutPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	// Each line has a thread, and ends with a symbol. The program calls mark between its calls.
	type count struct{ all, outsideImage int }
	var counts []count
	since := map[string]count{}
	repeats := 0
	for lines := bufio.NewScanner(trace); lines.Scan(); {
		// A signal can stop qemu before an instruction that it has logged, which it then logs again.
		isMark := strings.HasSuffix(lines.Text(), "main.mark")
		if strings.HasPrefix(lines.Text(), "Stopped") {
			if isMark {
				repeats++
			}
			continue
		}
		thread, _, _ := strings.Cut(lines.Text(), ":")
		c := since[thread]
		if c.all++; !strings.HasSuffix(lines.Text(), " rust") {
			c.outsideImage++
		}
		if isMark && repeats > 0 {
			repeats, c = repeats-1, count{}
		} else if isMark {
			counts, c = append(counts, c), count{}
		}
		since[thread] = c
	}
	const marks, rounds = 12, 20
	if err := command.Wait(); err != nil || len(counts) != marks*rounds {
		t.Fatalf("%d marks: %v", len(counts), err)
	}
	least := slices.Clone(counts[:marks])
	for i, c := range counts {
		if c.all < least[i%marks].all {
			least[i%marks] = c
		}
	}
	goAdd, goRead := least[1].all, least[3].all
	// What is left of a Go call without the function's own add and return.
	bareCall := goAdd - 2
	for _, c := range []struct {
		way        string
		more, most int
	}{
		{"direct", least[2].all - goAdd, 12},
		{"direct with a callee", least[4].all - goRead, 12},
		{"switched, can panic", least[5].all - goAdd, 30},
		{"switched, around a function too large to copy", least[6].outsideImage - bareCall, 30},
		{"attempted, can panic", least[7].all - goAdd, 12},
		{"attempted, table[index]", least[9].all - least[8].all, 12},
		{"attempted, a Result that is Ok", least[11].all - least[10].all, 30},
	} {
		if t.Logf("%s: %d instructions more than Go", c.way, c.more); c.more > c.most || c.more <= 0 {
			t.Errorf("%s may take %d more", c.way, c.most)
		}
	}
}
