package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rustgo/rustgo/crates"
)

// tests/cli runs the command itself. These tests cover what differs between systems, and the parsers.

// tempDir is t.TempDir, less its check of the removal, which Wine 8 cannot do.
func tempDir(t *testing.T) string {
	folder, err := os.MkdirTemp("", "rustgo")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.RemoveAll(folder) })
	return folder
}

func TestLockMakesTheSecondWait(t *testing.T) {
	path := filepath.Join(tempDir(t), "lock é")
	first, err := lock(path, func() { t.Error("the first waited") })
	if err != nil {
		t.Fatal(err)
	}
	waited := false
	second, err := lock(path, func() { waited = true; first.Close() })
	if err != nil || !waited {
		t.Fatalf("waited: %v, error: %v", waited, err)
	}
	second.Close()
}

func TestUnpackRepairsTheSources(t *testing.T) {
	folder := tempDir(t)
	stale, damaged := filepath.Join(folder, "stale.rs"), filepath.Join(folder, "Cargo.toml")
	for _, path := range []string{stale, damaged} {
		if err := os.WriteFile(path, []byte("old"), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if err := unpack(folder); err != nil {
		t.Fatal(err)
	}
	if got, _ := os.ReadFile(damaged); exists(stale) || string(got) != string(crates.Read("Cargo.toml")) {
		t.Errorf("stale.rs exists: %v; Cargo.toml holds %q", exists(stale), got)
	}
}

func FuzzParseManifest(f *testing.F) {
	f.Add("# header\n\nrustgo 0.1.0 ab\nrustc 1.94.0\nflag cpu v3\ndirective generate\ninput absent a b\noutput 12 c\n")
	f.Add("output")
	f.Fuzz(func(t *testing.T, text string) {
		m, err := parseManifest(text)
		if err != nil {
			return
		}
		for _, output := range m.outputs {
			if !strings.Contains(text, "output "+output.state+" "+output.path) {
				t.Errorf("invented %v", output)
			}
		}
	})
}

func FuzzFindDirectives(f *testing.F) {
	f.Add("package p\n//go:generate go tool rustgo generate --cpu v3\n//go:generate \n//go:generate\tgenerate")
	f.Fuzz(func(t *testing.T, source string) {
		for _, directive := range findDirectives(source) {
			if !strings.HasPrefix(directive, "generate") || !strings.Contains(source, "rustgo") {
				t.Errorf("invented %q", directive)
			}
		}
	})
}
