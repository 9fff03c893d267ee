//go:build linux && amd64 && !race

package proof

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rustgo/rustgo/tests/internal/suite"
)

var (
	count = flag.Int("signatures", 100, "number of random signatures for each platform")
	seed  = flag.Uint64("seed", 1, "seed of the random signatures")
	keep  = flag.String("keep", "", "folder in which to leave the programs")
)

const batchSize = 1000

type platform struct {
	name string
	// env builds the Go program, compiler its C, and runner runs it.
	env, compiler, runner string
	// borrow names the system whose generated arm64 assembly runs in place of Linux's.
	borrow string
}

const linuxARM64 = "GOARCH=arm64 CC=aarch64-linux-gnu-gcc"

// Nothing here runs macOS or Windows on arm64, but clang can put code with their conventions in an ELF file.
var platforms = []platform{
	{"SystemV", "CC=gcc", "gcc", "", ""},
	{"SystemV-clang", "CC=gcc", "clang-19", "", ""},
	{"Win64", "GOOS=windows CC=x86_64-w64-mingw32-gcc", "x86_64-w64-mingw32-gcc", "steady-wine", ""},
	{"AAPCS64", linuxARM64, "aarch64-linux-gnu-gcc", "qemu-aarch64", ""},
	{"Apple", linuxARM64, "clang-19 --target=arm64-apple-macos-elf", "qemu-aarch64", "darwin"},
	{"WinARM64", linuxARM64, "clang-19 --target=aarch64-linux-gnu -DWINDOWS_CONVENTION", "qemu-aarch64", "windows"},
}

func TestSignatures(t *testing.T) {
	r := rand.New(rand.NewPCG(*seed, 0))
	signatures := knownTraps()
	for left := *count; left > 0 || signatures != nil; signatures = nil {
		for range min(left, batchSize) {
			signatures = append(signatures, randomSignature(r))
			left--
		}
		p, dir := newProgram(r, signatures), t.TempDir()
		if *keep != "" {
			dir = filepath.Join(*keep, fmt.Sprint(left))
		}
		generate(t, dir, p)
		for _, target := range platforms {
			t.Run(target.name, func(t *testing.T) { target.prove(t, dir, p.count) })
		}
	}
}

// generate writes a module that uses this checkout, and runs directcgo in it.
func generate(t *testing.T, dir string, p *program) {
	root, err := filepath.Abs("../../..")
	must(t, err)
	const module = "github.com/rustgo/rustgo"
	write(t, dir, "go.mod", fmt.Sprintf("module proof\n\ngo 1.24.0\n\nrequire %s v0.0.0\n\nreplace %[1]s => %q\n", module, root))
	write(t, dir, "go.sum", read(t, root, "go.sum"))
	write(t, dir, "c/functions.c", p.c.String())
	write(t, dir, "binding/declarations.go", p.declarations.String())
	write(t, dir, "binding/checks.go", p.checks.String())
	write(t, dir, "main.go", mainGo)
	run(t, root, "", "go", "build", "-o", dir, "./cmd/directcgo")
	run(t, dir, "", "./directcgo", "-arch=amd64,arm64", "./binding")
}

func (p platform) prove(t *testing.T, dir string, count int) {
	compile, runner := strings.Fields(p.compiler), strings.Fields(p.runner)
	for _, tool := range append([]string{compile[0]}, runner...) {
		if _, err := exec.LookPath(tool); err != nil {
			t.Skipf("%s is not installed: run scripts/setup", tool)
		}
	}
	run(t, dir, "", append(compile, "-O1", "-w", "-ffreestanding", "-fno-stack-protector", "-c", "c/functions.c", "-o", "functions.syso")...)
	if p.borrow != "" {
		const linux = "binding/directcgo_arm64.s"
		defer write(t, dir, linux, read(t, dir, linux))
		borrowed := read(t, dir, "binding/directcgo_"+p.borrow+"_arm64.s")
		write(t, dir, linux, regexp.MustCompile("//go:build .*").ReplaceAllString(borrowed, ""))
	}
	run(t, dir, p.env, "go", "vet", "./binding")
	// Optimising thousands of checks would take longer than all the rest.
	run(t, dir, p.env, "go", "build", "-gcflags=proof/binding=-N -l", "-o", "proof.exe")
	output, passed := run(t, dir, "", append(runner, "./proof.exe")...), 0
	if match := regexp.MustCompile(`(?m)^(\d+) passed$`).FindStringSubmatch(output); match != nil {
		passed, _ = strconv.Atoi(match[1])
	}
	least := count
	if p.borrow == "windows" {
		least -= count/50 + 1 // see disputed
	}
	if passed < least {
		t.Fatalf("the program printed %q, want %d passed", output, count)
	}
	t.Log(passed, "of", count, "signatures passed")
}

func run(t *testing.T, dir, env string, command ...string) string {
	t.Helper()
	cmd := suite.Command(t, command[0], command[1:]...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), append(strings.Fields(env), "CGO_ENABLED=1", "GOFLAGS=-mod=mod -buildvcs=false")...)
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v; see the source with -seed=%d -signatures=%d -keep=DIR\n%.4000s", command, err, *seed, *count, output)
	}
	return string(output)
}

func write(t *testing.T, dir, name, text string) {
	path := filepath.Join(dir, name)
	must(t, os.MkdirAll(filepath.Dir(path), 0o777))
	must(t, os.WriteFile(path, []byte(text), 0o666))
}

func read(t *testing.T, dir, name string) string {
	text, err := os.ReadFile(filepath.Join(dir, name))
	must(t, err)
	return string(text)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
