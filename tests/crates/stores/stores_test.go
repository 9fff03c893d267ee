package stores

import (
	"bufio"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"testing"

	"github.com/rustgo/rustgo/internal/foreigntest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// newDirectory does without t.TempDir, whose way of removing files Wine 8 lacks.
func newDirectory(t *testing.T) string {
	directory := must(os.MkdirTemp("", "rustgo"))
	t.Cleanup(func() {
		for _, file := range append(must(filepath.Glob(filepath.Join(directory, "*"))), directory) {
			os.Remove(file)
		}
	})
	return filepath.ToSlash(directory)
}

// Of eight batches of 500, each loses one pair, and one is not committed.
func TestATreeGrowsAndIsReadAgain(t *testing.T) {
	if pairs, right, err := FillTree(newDirectory(t)); pairs != 7*499 || right != pairs || err != nil {
		t.Errorf("%d pairs, %d as written: %v", pairs, right, err)
	}
}

// On Windows a mapping cannot reach beyond its file.
func open(directory string) *Journal { return must(NewJournal(directory, runtime.GOOS == "windows")) }

const rounds = 50

func write(journal *Journal, name string) {
	for range rounds {
		if err := journal.Append([]byte(name), runtime.Gosched); err != nil {
			panic(err)
		}
	}
}

// A child process writes its entries, and then stops in the middle of one more.
func TestMain(m *testing.M) {
	directory := os.Getenv("JOURNAL")
	if directory == "" {
		os.Exit(m.Run())
	}
	journal := open(directory)
	write(journal, "child")
	journal.Append([]byte("unfinished"), func() {
		fmt.Println("holding")
		io.ReadAll(os.Stdin)
		os.Exit(1)
	})
}

func TestLMDBLosesNothingBesideAWriterThatIsKilled(t *testing.T) {
	directory := newDirectory(t)
	journal := open(directory)
	defer journal.Close()
	child := foreigntest.Child(t, "JOURNAL="+directory)
	child.Stderr = os.Stderr
	defer must(child.StdinPipe()).Close()
	output := bufio.NewScanner(must(child.StdoutPipe()))
	if err := child.Start(); err != nil {
		t.Fatal(err)
	}
	var writers sync.WaitGroup
	for _, name := range []string{"first", "second"} {
		writers.Add(1)
		go func() {
			defer writers.Done()
			write(journal, name)
		}()
	}
	output.Scan()
	child.Process.Kill()
	child.Wait()
	write(journal, "after")
	writers.Wait()

	counts := map[string]int{}
	for _, entry := range must(journal.Entries()) {
		counts[string(entry)]++
	}
	if !maps.Equal(counts, map[string]int{"child": rounds, "first": rounds, "second": rounds, "after": rounds}) {
		t.Errorf("the entries are %v", counts)
	}
}
