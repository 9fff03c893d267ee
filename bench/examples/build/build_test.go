//go:build linux

// Package build measures what the largest example costs its importers and its author.
package build

import (
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
)

// run returns the memory of the command's largest process, in bytes.
func run(b *testing.B, command *exec.Cmd) int64 {
	if output, err := command.CombinedOutput(); err != nil {
		b.Fatalf("%s: %v\n%s", command, err, output)
	}
	return command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss << 10
}

// BenchmarkColdBuild starts from an empty build cache, so it compiles the standard library too.
func BenchmarkColdBuild(b *testing.B) {
	for _, program := range []string{"empty", "importer"} {
		b.Run(program, func(b *testing.B) {
			binary := filepath.Join(b.TempDir(), program)
			for b.Loop() {
				build := exec.Command("go", "build", "-o", binary, "./testdata/"+program)
				build.Env = append(os.Environ(), "CGO_ENABLED=0", "GOCACHE="+b.TempDir())
				b.ReportMetric(float64(run(b, build))/1e6, "peak-MB")
			}
			info, err := os.Stat(binary)
			if err != nil {
				b.Fatal(err)
			}
			b.ReportMetric(float64(info.Size())/1e6, "binary-MB")
		})
	}
}

func BenchmarkGenerateUnchanged(b *testing.B) {
	generate := func() {
		command := exec.Command("go", "generate")
		command.Dir = "../../../examples/tokenizers"
		run(b, command)
	}
	generate()
	for b.Loop() {
		generate()
	}
	b.ReportMetric(float64(b.Elapsed().Milliseconds())/float64(b.N), "ms")
}
