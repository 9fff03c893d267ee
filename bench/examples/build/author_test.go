//go:build linux

package build

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// reportSize reports what an author commits of a generated package.
func reportSize(b *testing.B, folder string) {
	names, _ := filepath.Glob(filepath.Join(folder, "rustgo_*"))
	var size int64
	for _, name := range names {
		info, err := os.Stat(name)
		if err != nil {
			b.Fatal(err)
		}
		size += info.Size()
	}
	b.ReportMetric(float64(size)/1e6, "MB")
}

func BenchmarkSample(b *testing.B) {
	folder := sample(b)
	for b.Loop() {
		run(b, generate(folder))
	}
	reportSize(b, folder)
}

// BenchmarkEdit changes one line of a crate that uses tantivy, and generates it again.
func BenchmarkEdit(b *testing.B) {
	source, err := os.ReadFile("testdata/search.rs")
	if err != nil {
		b.Fatal(err)
	}
	folder, limit := sample(b), 0
	change := func() {
		limit++
		edit(b, folder, fmt.Appendf(nil, "%s\nconst LIMIT: usize = %d;\n", source, limit))
	}
	run(b, exec.Command("cargo", "add", "--manifest-path", filepath.Join(folder, "rust/Cargo.toml"), "tantivy@=0.27.0"))

	b.Run("full", func(b *testing.B) {
		// The first run compiles the dependencies, and is not timed.
		change()
		run(b, generate(folder))
		for b.Loop() {
			change()
			run(b, generate(folder))
		}
		reportSize(b, folder)
	})
	b.Run("dev", func(b *testing.B) {
		dev := func() { run(b, exec.Command("go", "tool", "rustgo", "generate", "--dev", folder)) }
		change()
		dev()
		for b.Loop() {
			change()
			dev()
		}
	})
}
