//go:build linux && amd64

package platforms

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestBuildFlags(t *testing.T) {
	for _, c := range []struct {
		target target
		flags  []string
	}{
		{native, []string{"-ldflags=-s -w"}},
		{native, []string{"-ldflags=-randlayout=1"}},
		{native, []string{"-ldflags=-randlayout=2"}},
		{native, []string{"-buildmode=pie"}},
		{native, []string{"-trimpath"}},
		{native, []string{"-gcflags=all=-N -l"}},
		{native, []string{"-gcflags=github.com/...=-d=checkptr"}},
		{native, []string{"-cover", "-covermode=atomic", "-coverpkg=github.com/..."}},
		{native.withCgo(), []string{"-ldflags=-linkmode=external"}},
		{native.withCgo(), []string{"-buildmode=pie", "-ldflags=-linkmode=external"}},
		{native.withCgo(), []string{"-race", "-cover", "-coverpkg=github.com/..."}},
		{native.withCgo(), []string{"-race", "-gcflags=github.com/...=-N -l"}},
		{arm64, []string{"-ldflags=-randlayout=1"}},
		{arm64, []string{"-gcflags=github.com/...=-N -l"}},
		{arm64.withCgo(), []string{"-buildmode=pie", "-ldflags=-linkmode=external"}},
		{windows, []string{"-gcflags=github.com/...=-N -l"}},
		{windows.withCgo(), []string{"-ldflags=-linkmode=external"}},
	} {
		t.Run(c.target.String()+strings.ReplaceAll(strings.Join(c.flags, ""), "/", ""), func(t *testing.T) {
			t.Parallel()
			c.target.with("GOCOVERDIR="+t.TempDir()).check(t, true, c.target.build(t, "plain", c.flags...))
		})
	}
}

func TestBesideCgo(t *testing.T) {
	for _, p := range []target{native, arm64} {
		t.Run(p.String(), func(t *testing.T) {
			t.Parallel()
			p.check(t, true, p.withCgo().build(t, "beside"))
		})
	}
}

func TestLibraries(t *testing.T) {
	for _, p := range runnable {
		for _, mode := range []string{"c-archive", "c-shared"} {
			t.Run(p.String()+"-"+mode, func(t *testing.T) {
				t.Parallel()
				library := p.withCgo().build(t, "library", "-buildmode="+mode)
				host := filepath.Join(filepath.Dir(library), "host.exe")
				p.must(t, p.cc, "-o", host, "testdata/host.c", library, "-pthread")
				p.check(t, true, host)
			})
		}
	}
}

func TestPlugin(t *testing.T) {
	for _, p := range []target{native, arm64} {
		t.Run(p.String(), func(t *testing.T) {
			t.Parallel()
			p := p.withCgo()
			p.check(t, true, p.build(t, "loader"), p.build(t, "plugin", "-buildmode=plugin"))
		})
	}
}

// The program imports a module that imports two copies of the generated
// package, and builds from a vendor folder with only Go on the PATH.
func TestVendoredDependencyOfADependency(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	root, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{
		"go.mod": "module example.com/app\ngo 1.24.0\nreplace example.com/middle => ./middle\nreplace example.com/leaf => ./leaf\n" +
			"replace github.com/rustgo/rustgo => " + root + "\n",
		"main.go":       "package main\nimport \"example.com/middle\"\nfunc main() { println(middle.Both()) }\n",
		"middle/go.mod": "module example.com/middle\ngo 1.24.0\n",
		"middle/middle.go": "package middle\nimport a \"example.com/leaf/one.v1\"\nimport b \"example.com/leaf/the-other\"\n" +
			"func Both() (uint64, uint64, string) { a.Count(); return a.Count(), b.Count(), a.Show(0) + b.Show(1) }\n",
		"leaf/go.mod": "module example.com/leaf\ngo 1.24.0\n",
	}
	generated, _ := filepath.Glob("sample/rustgo_*")
	for _, path := range generated {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		files["leaf/one.v1/"+filepath.Base(path)] = string(text)
		files["leaf/the-other/"+filepath.Base(path)] = string(text)
	}
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	native.must(t, "go", "-C", dir, "mod", "tidy")
	native.must(t, "go", "-C", dir, "mod", "vendor")

	bin := filepath.Join(strings.TrimSpace(native.must(t, "go", "env", "GOROOT")), "bin")
	got := native.with("PATH="+bin, "GOPROXY=off").must(t, filepath.Join(bin, "go"), "-C", dir, "run", "-mod=vendor", ".")
	if want := "2 1 text42\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
