package std

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rustgo/rustgo/internal/foreigntest"
)

func TestRecordsOnStandardOutputStayWhole(t *testing.T) {
	const size, count = 200_000, 10
	drain, output, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer drain.Close()
	printed := make(chan []byte)
	go func() {
		all, _ := io.ReadAll(drain)
		printed <- all
	}()
	stdout := os.Stdout
	os.Stdout = output
	PrintRecords(size, count)
	os.Stdout = stdout
	output.Close()

	all := <-printed
	if len(all) != 4*size*count {
		t.Fatalf("got %d bytes", len(all))
	}
	for ; len(all) > 0; all = all[size:] {
		if bytes.Count(all[:size], all[:1]) != size {
			t.Fatal("a record is torn")
		}
	}
}

func TestStandardOutputCanBeRedirected(t *testing.T) {
	output, status := foreigntest.InChild(t, func() {
		path := filepath.Join(tempDir(t), "output")
		PrintRedirected(path, "once")
		if text, err := os.ReadFile(path); string(text) != "once in the file\n" {
			t.Errorf("the file has %q, error %v", text, err)
		}
	})
	if status != 0 || !strings.Contains(output, "once as before\n") || strings.Contains(output, "in the file") {
		t.Errorf("status %d, and printed %q", status, output)
	}
}

func TestUmaskAndEnteringADirectory(t *testing.T) {
	directory := tempDir(t)
	t.Chdir(".")
	mode, err := MakeMasked(directory, "made", 0o222)
	if mode != 0o444 || err != nil {
		t.Errorf("got mode %o, error %v", mode, err)
	}
	assertSameFile(t, "made", filepath.Join(directory, "made"))
	os.Chmod("made", 0o666) // or Windows would not remove it
}
