//go:build !race

package libc

import (
	"bytes"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/rustgo/rustgo/tests/internal/suite"
)

var seeds = flag.Uint64("seeds", 3, "how many seeds to compare with glibc")

// The compiler runs natively even when this test is emulated.
func buildWithGlibc(t *testing.T) []string {
	program := filepath.Join(t.TempDir(), "main")
	sources, _ := filepath.Glob("rust/c/compared/*.c")
	compiler := strings.Fields(os.Getenv("CC") + " cc")[0]
	build := suite.Command(t, compiler, slices.Concat([]string{"-O1", "-fno-builtin", "-w", "-o", program, "testdata/main.c"}, sources, []string{"-lm", "-pthread"})...)
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return append(strings.Fields(os.Getenv("RUSTGO_TEST_EXEC")), program)
}

func TestCasesGiveWhatGlibcGives(t *testing.T) {
	program := buildWithGlibc(t)
	if testing.Short() {
		*seeds = 1
	}
	for _, name := range slices.Sorted(maps.Keys(cases)) {
		for seed := range *seeds {
			native := suite.Command(t, program[0], append(program[1:], name, fmt.Sprint(seed), fmt.Sprint(cases[name]))...)
			// The rules of the zone since 2007, for a machine that has no files of zones.
			native.Env = append(os.Environ(), "TZ=EST5EDT,M3.2.0,M11.1.0")
			want, err := native.Output()
			if err != nil || len(want) == 0 {
				t.Fatalf("%s wrote %d bytes with glibc: %v", name, len(want), err)
			}
			if line := record(runtime.GOARCH, name, want); seed == 0 && !strings.Contains(recorded, line) {
				t.Errorf("testdata/glibc.txt lacks: %s", line)
			}
			if got := Transcript(name, seed, cases[name]); !bytes.Equal(got, want) {
				t.Errorf("%s, seed %d: %s", name, seed, firstDifference(got, want))
				break
			}
		}
	}
}

func TestGlibcSharesAMutex(t *testing.T) {
	program := buildWithGlibc(t)
	// An emulator keeps from the kernel the list by which that would release a dead holder's mutexes.
	isEmulated := len(program) > 1
	shareAMutex(t, func(*testing.T) *exec.Cmd { return exec.Command(program[0], program[1:]...) }, !isEmulated)

	path := fileToShare(t)
	startSharer(t, exec.Command(program[0], program[1:]...), path).expect("recursive", 0)
	ours := ourSharer(t)
	ours.Stdin = strings.NewReader("map " + path + "\nlock\n")
	if output, err := ours.CombinedOutput(); err == nil || !bytes.Contains(output, []byte("a mutex in shared memory is recursive")) {
		t.Errorf("locking a recursive mutex gave %v and:\n%s", err, output)
	}
}

func firstDifference(got, want []byte) string {
	ours, theirs := strings.Split(string(got)+"\n(end)", "\n"), strings.Split(string(want)+"\n(the end)", "\n")
	line := 0
	for ours[line] == theirs[line] {
		line++
	}
	return fmt.Sprintf("after %q\n got  %q\n want %q", ours[max(line-1, 0)], ours[line], theirs[line])
}
