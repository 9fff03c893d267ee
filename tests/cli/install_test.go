//go:build linux

package cli

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"golang.org/x/mod/module"
	"golang.org/x/mod/zip"

	"github.com/rustgo/rustgo/tests/internal/suite"
)

const release = "v0.1.0"

// mainJob is what every way of installing must be able to do after "init".
const mainJob = `
	echo "arch = '$HOSTARCH'" >>rust/Cargo.toml
	go generate
	go test -v | grep 'PASS: ExampleGreet'`

// reuseBuild has cargo take the sample for the one that it compiled before.
const reuseBuild = `
	touch -t 200101010000 rust/src/lib.rs`

// A user runs shell commands in a folder of their own, whose path has spaces and accents.
type user struct {
	t    *testing.T
	home string
	env  []string
}

func newUser(t *testing.T) *user {
	t.Parallel()
	u := &user{t, filepath.Join(t.TempDir(), "mes répertoires"), environment(t.Cleanup)}
	if err := os.Mkdir(u.home, 0o777); err != nil {
		t.Fatal(err)
	}
	// No tool is installed yet.
	u.env = append(u.env, "HERE="+u.home, "PATH="+os.Getenv("PATH"), "RUSTGO_GENERATOR=", "M="+modulePath)
	return u
}

func (u *user) try(script string) (string, error) {
	shell := suite.Command(u.t, "sh", "-ec", script)
	shell.Dir, shell.Env = u.home, u.env
	output, err := shell.CombinedOutput()
	return string(output), err
}

func (u *user) run(script string) string {
	u.t.Helper()
	output, err := u.try(script)
	if err != nil {
		u.t.Fatalf("%s\n%v:\n%s", script, err, output)
	}
	return output
}

// publish commits the checkout's files to a new repository, $HERE/origin, and tags the release.
func (u *user) publish() {
	u.run(`
		mkdir origin
		cd "$RUSTGO"
		git ls-files -z --cached --others --exclude-standard | tar -c --null --ignore-failed-read -T - | tar -x -C "$HERE/origin"
		cd "$HERE/origin"
		git init -q
		git add -A
		git -c user.name=test -c user.email=test@example.com commit -qm release
		git tag ` + release)
	// The module cache is new and, as always, read-only. The real one serves rustgo's dependencies.
	u.env = append(u.env, "GOMODCACHE="+filepath.Join(u.home, "modules"), "GONOSUMDB=*", "GOFLAGS=",
		"GOPROXY=file://"+filepath.Join(goEnv("GOMODCACHE"), "cache", "download"))
	u.t.Cleanup(func() { u.run("go clean -modcache") })
}

// serve publishes the release as a module zip, behind a file:// proxy.
func (u *user) serve() {
	u.publish()
	var archive bytes.Buffer
	version := module.Version{Path: modulePath, Version: release}
	if err := zip.CreateFromDir(&archive, version, filepath.Join(u.home, "origin")); err != nil {
		u.t.Fatal(err)
	}
	goMod, err := os.ReadFile(filepath.Join(repository, "go.mod"))
	if err != nil {
		u.t.Fatal(err)
	}
	proxy := u.t.TempDir()
	folder := filepath.Join(proxy, modulePath, "@v")
	if err := os.MkdirAll(folder, 0o777); err != nil {
		u.t.Fatal(err)
	}
	for name, data := range map[string][]byte{
		"list":            []byte(release + "\n"),
		release + ".info": fmt.Appendf(nil, `{"Version":%q}`, release),
		release + ".mod":  goMod,
		release + ".zip":  archive.Bytes(),
	} {
		if err := os.WriteFile(filepath.Join(folder, name), data, 0o666); err != nil {
			u.t.Fatal(err)
		}
	}
	u.env = append(u.env, fmt.Sprintf("GOPROXY=file://%s,file://%s/cache/download", proxy, goEnv("GOMODCACHE")))
}

const newModule = `
	rm -rf lib
	mkdir lib
	cd lib
	go mod init example.com/lib`

// The ways share a published release and the package's path, so that the crate compiles once.
func TestInstall(t *testing.T) {
	u := newUser(t)
	u.serve()
	for _, way := range []struct {
		name    string
		install func(*user)
	}{
		{"FromModuleZipAndByVendoring", fromModuleZipAndByVendoring},
		{"FromGit", fromGit},
		{"ByGoInstall", byGoInstall},
		{"ByCargoInstall", byCargoInstall},
	} {
		t.Run(way.name, func(t *testing.T) {
			u := &user{t, u.home, slices.Clone(u.env)}
			u.run("go clean -modcache")
			way.install(u)
		})
	}
}

func fromModuleZipAndByVendoring(u *user) {
	u.run(newModule + `
		go get -tool $M/cmd/rustgo
		go tool rustgo init` + reuseBuild + mainJob + `
		go mod tidy
		go mod vendor
		for file in $(git -C "$RUSTGO" ls-files rt); do test -d "vendor/$M/${file%/*}"; done
		go clean -modcache
		export GOPROXY=off
		rm -r rustgo_* rust/rustgo_support
		go generate
		go test -v | grep 'PASS: ExampleGreet'`)
}

func fromGit(u *user) {
	u.env = append(u.env, "GOPRIVATE="+modulePath, "GIT_ALLOW_PROTOCOL=file", "GIT_CONFIG_COUNT=1",
		"GIT_CONFIG_KEY_0=url.file://"+u.home+"/origin.insteadOf", "GIT_CONFIG_VALUE_0=https://"+modulePath)
	u.run(newModule + `
		go get $M@` + release + `
		go mod edit -tool $M/cmd/rustgo
		go tool rustgo init` + reuseBuild + mainJob)
}

// The cache has no generator here, so this also covers the very first run, twice at once.
func byGoInstall(u *user) {
	t := u.t
	u.run(`
		rm -rf lib
		GOBIN="$HERE/bin" go install $M/cmd/rustgo@` + release)
	suite.PrepareCache(t, filepath.Join(u.home, "cache"))

	var outputs [2]string
	var group sync.WaitGroup
	for i, folder := range []string{"lib", "other"} {
		group.Add(1)
		go func() {
			defer group.Done()
			var err error
			if outputs[i], err = u.try("RUSTGO_CACHE=cache bin/rustgo init " + folder); err != nil {
				t.Errorf("%v:\n%s", err, outputs[i])
			}
		}()
	}
	group.Wait()
	for _, want := range []string{"building the generator", "Compiling cargo-rustgo", "waiting for another rustgo"} {
		if both := outputs[0] + outputs[1]; strings.Count(both, want) != 1 {
			t.Errorf("want %q once in:\n%s", want, both)
		}
	}
	u.run(`
		cd lib
		go mod init example.com/lib
		go get $M` + reuseBuild + mainJob)
}

func byCargoInstall(u *user) {
	u.run(`
		(cd origin/crates && cargo package --package=cargo-rustgo --no-verify --target-dir="$HERE/packed")
		tar -xf packed/package/cargo-rustgo-*.crate
		# With the checkout's profile and target folder, the dependencies are already built.
		CARGO_PROFILE_DEV_DEBUG=line-tables-only \
			cargo install --debug --locked --path cargo-rustgo-* --root . --target-dir="$RUSTGO/crates/target"
		rm -rf origin cargo-rustgo-*
		export PATH="$HERE/bin:$PATH"` + newModule + `
		go get $M
		cargo rustgo init` + mainJob + `
		# The launcher takes this generator for its own.
		go run $M/cmd/rustgo check`)
}
