package libc

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/rustgo/rustgo/internal/foreigntest"
)

// Linux's error numbers.
const (
	notPermitted   = 1
	busy           = 16
	timedOut       = 110
	ownerDied      = 130
	notRecoverable = 131
)

// A child process that is to share a mutex answers each line as Share does, and runs no test.
func TestMain(m *testing.M) {
	if os.Getenv("SHARER") == "" {
		os.Exit(m.Run())
	}
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		fmt.Println(Share(lines.Text()))
	}
}

// A sharer is a process that has mapped the file of rust/c/compared/sharing.c.
type sharer struct {
	expect func(command string, want int64)
	kill   func()
}

func startSharer(t *testing.T, program *exec.Cmd, path string) sharer {
	input, _ := program.StdinPipe()
	output, _ := program.StdoutPipe()
	program.Stderr = os.Stderr
	if err := program.Start(); err != nil {
		t.Fatal(err)
	}
	s := sharer{kill: sync.OnceFunc(func() {
		program.Process.Kill()
		program.Wait()
	})}
	t.Cleanup(s.kill)
	s.expect = func(command string, want int64) {
		t.Helper()
		defer time.AfterFunc(2*time.Minute, s.kill).Stop()
		var got int64
		fmt.Fprintln(input, command)
		if _, err := fmt.Fscanln(output, &got); err != nil || got != want {
			t.Errorf("%s gave %d and %v, not %d", command, got, err, want)
		}
	}
	s.expect("map "+path, 0)
	return s
}

// together runs the steps at the same time.
func together(steps ...func()) {
	var all sync.WaitGroup
	for _, step := range steps {
		all.Add(1)
		go func() {
			defer all.Done()
			step()
		}()
	}
	all.Wait()
}

func ourSharer(t *testing.T) *exec.Cmd { return foreigntest.Child(t, "SHARER=1") }

func fileToShare(t *testing.T) (path string) {
	file, err := os.CreateTemp("", "shared")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.Remove(file.Name()) })
	file.Truncate(4096)
	file.Close()
	return filepath.ToSlash(file.Name())
}

// shareAMutex has processes of ours share one with those that other starts.
func shareAMutex(t *testing.T, other func(*testing.T) *exec.Cmd, othersMayDie bool) {
	path := fileToShare(t)
	a, b, c := startSharer(t, ourSharer(t), path), startSharer(t, ourSharer(t), path), startSharer(t, other(t), path)

	var count int64
	for _, kind := range []string{"plain", "robust"} {
		for _, pair := range [][2]sharer{{a, c}, {c, a}} {
			pair[0].expect(kind, 0)
			pair[0].expect("lock", 0)
			pair[1].expect("try", busy)
			pair[1].expect("timed", timedOut)
			pair[0].expect("unlock", 0)
			together(func() { a.expect("add", 0) }, func() { b.expect("add", 0) }, func() { c.expect("add", 0) })
			count += 3 * 500
			a.expect("count", count)
		}
	}

	b.expect("lock", 0)
	a.expect("unlock", notPermitted)
	together(func() { a.expect("lock", ownerDied) }, b.kill)
	a.expect("repair", 0)
	together(func() { c.expect("lock", 0) }, func() { a.expect("unlock", 0) })

	if !othersMayDie {
		return
	}
	together(func() { a.expect("lock", ownerDied) }, c.kill)
	a.expect("unlock", 0)
	a.expect("lock", notRecoverable)
}

func TestProcessesShareAMutex(t *testing.T) { shareAMutex(t, ourSharer, true) }
