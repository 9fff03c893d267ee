//go:build linux

// Package build measures what a large package costs its importers and its author.
package build

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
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

// sample makes the package that init writes. It is inside the module, which has the tool.
func sample(b *testing.B) (folder string) {
	folder, err := os.MkdirTemp("testdata", "sample")
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { os.RemoveAll(folder) })
	run(b, exec.Command("go", "tool", "rustgo", "init", folder))
	return folder
}

func edit(b *testing.B, folder string, source []byte) {
	if err := os.WriteFile(filepath.Join(folder, "rust/src/lib.rs"), source, 0o666); err != nil {
		b.Fatal(err)
	}
}

// generate is for this architecture alone.
func generate(folder string) *exec.Cmd {
	return exec.Command("go", "tool", "rustgo", "generate", "--arch="+runtime.GOARCH, folder)
}

// BenchmarkColdBuild starts from an empty build cache, so it compiles the standard library too.
func BenchmarkColdBuild(b *testing.B) {
	for _, program := range []string{"empty", "importer"} {
		b.Run(program, func(b *testing.B) {
			coldBuild(b, "./testdata/"+program, filepath.Join(b.TempDir(), program))
		})
	}
}

func coldBuild(b *testing.B, program, binary string) {
	for b.Loop() {
		build := exec.Command("go", "build", "-o", binary, program)
		build.Env = append(os.Environ(), "CGO_ENABLED=0", "GOCACHE="+b.TempDir())
		b.ReportMetric(float64(run(b, build))/1e6, "peak-MB")
		b.ReportMetric(float64(build.ProcessState.UserTime()+build.ProcessState.SystemTime()), "cpu-ns")
	}
	info, err := os.Stat(binary)
	if err != nil {
		b.Fatal(err)
	}
	b.ReportMetric(float64(info.Size())/1e6, "binary-MB")
}

// BenchmarkImporter compares a program that prints two results of the sample with one that only prints.
func BenchmarkImporter(b *testing.B) {
	folder := sample(b)
	run(b, generate(folder))
	const path = "github.com/rustgo/rustgo/bench/examples/build/"
	for _, program := range []struct{ name, imports, results string }{
		{"plain", "", `3, "Hello"`},
		{"sample", "sample " + strconv.Quote(path+folder), `sample.Add(1, 2), sample.Greet("Go")`},
	} {
		source, binary := filepath.Join(folder, program.name, "main.go"), filepath.Join(b.TempDir(), program.name)
		text := fmt.Appendf(nil, "package main\nimport (\"fmt\"; %s)\nfunc main() { fmt.Println(%s) }\n", program.imports, program.results)
		if err := errors.Join(os.Mkdir(filepath.Dir(source), 0o777), os.WriteFile(source, text, 0o666)); err != nil {
			b.Fatal(err)
		}
		b.Run("build/"+program.name, func(b *testing.B) { coldBuild(b, source, binary) })
		b.Run("run/"+program.name, func(b *testing.B) {
			for b.Loop() {
				if err := exec.Command(binary).Run(); err != nil {
					b.Fatal(err)
				}
			}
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

// BenchmarkExports generates a new package for this architecture. Half of its functions format a string.
func BenchmarkExports(b *testing.B) {
	for _, count := range []int{100, 1000} {
		b.Run(strconv.Itoa(count), func(b *testing.B) {
			folder := sample(b)
			run(b, generate(folder))
			for b.Loop() {
				edit(b, folder, crate(count))
				b.ReportMetric(float64(run(b, generate(folder)))/1e6, "peak-MB")
			}
		})
	}
}

func crate(exports int) (source []byte) {
	for i := range exports / 2 {
		source = fmt.Appendf(source, `
#[rustgo::export]
pub fn scale_%d(x: u64) -> u64 { x.wrapping_mul(%[1]d) }
#[rustgo::export]
pub fn label_%[1]d(text: &str) -> String { format!("%[1]d: {text}") }
`, i)
	}
	return source
}
