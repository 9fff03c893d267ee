// Package corpus gives the benchmarks real text, from Go's own installation.
package corpus

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// read joins the files under GOROOT/src that match a pattern.
func read(tb testing.TB, pattern string) (text []byte) {
	root, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		tb.Fatal(err)
	}
	paths, _ := filepath.Glob(filepath.Join(strings.TrimSpace(string(root)), "src", pattern))
	if len(paths) == 0 {
		tb.Fatalf("this installation of Go has no src/%s", pattern)
	}
	for _, path := range paths {
		file, err := os.ReadFile(path)
		if err != nil {
			tb.Fatal(err)
		}
		text = append(text, file...)
	}
	return text
}

const opticks = "testdata/Isaac.Newton-Opticks.txt"

// Megabyte returns Newton's Opticks, and then as much of net/http as makes 1 MB.
func Megabyte(tb testing.TB) []byte {
	return append(read(tb, opticks), read(tb, "net/http/*.go")...)[:1e6]
}

// Sentences returns the first 1,000 sentences of Opticks with 5 to 50 words.
func Sentences(tb testing.TB) (sentences []string) {
	for sentence := range strings.SplitAfterSeq(strings.Join(strings.Fields(string(read(tb, opticks))), " "), ". ") {
		if words := strings.Count(sentence, " "); 5 <= words && words <= 50 {
			sentences = append(sentences, strings.TrimSpace(sentence))
		}
	}
	return sentences[:1000]
}
