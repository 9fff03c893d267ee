//go:build linux && amd64 && !race

package tool

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// Each script runs in a module that uses this checkout, which is $ROOT.
func TestScripts(t *testing.T) {
	root, err := filepath.Abs("../../..")
	if err != nil {
		t.Fatal(err)
	}
	goCommand := func(args ...string) string {
		cmd := exec.Command("go", args...)
		cmd.Dir, cmd.Stderr = root, os.Stderr
		output, err := cmd.Output()
		if err != nil {
			t.Fatal(err)
		}
		return string(output)
	}
	bin := t.TempDir()
	goCommand("build", "-o", bin, "./cmd/directcgo")
	names := []string{"GOCACHE", "GOMODCACHE", "GOPROXY", "GOTOOLCHAIN"}
	values := strings.Split(goCommand(append([]string{"env"}, names...)...), "\n")

	testscript.Run(t, testscript.Params{Dir: "testdata", Setup: func(env *testscript.Env) error {
		for i, name := range names {
			env.Setenv(name, values[i])
		}
		env.Setenv("ROOT", root)
		env.Setenv("GOFLAGS", "-mod=mod -buildvcs=false")
		env.Setenv("PATH", bin+string(os.PathListSeparator)+env.Getenv("PATH"))
		sums, err := os.ReadFile(filepath.Join(root, "go.sum"))
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(env.WorkDir, "go.sum"), sums, 0o666); err != nil {
			return err
		}
		const module = "github.com/rustgo/rustgo"
		text := "module example\ngo 1.24.0\nrequire " + module + " v0.0.0\nreplace " + module + " => " + strconv.Quote(root) + "\n"
		return os.WriteFile(filepath.Join(env.WorkDir, "go.mod"), []byte(text), 0o666)
	}})
}
