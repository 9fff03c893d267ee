package suite

import (
	"os/exec"
	"testing"
)

// PrepareCache makes a RUSTGO_CACHE that has no generator, and in which one builds
// quickly: without optimisation, and from the dependencies in the user's cache.
func PrepareCache(t *testing.T, folder string) {
	t.Helper()
	const script = `
		go run github.com/rustgo/rustgo/cmd/rustgo --help
		built="${RUSTGO_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/rustgo}/generator/target"
		mkdir -p "$1/generator/target" "$1/.cargo"
		cat >"$1/.cargo/config.toml" <<-END
			[profile.launcher]
			lto = "off"
			package.cargo-rustgo = { opt-level = 0, incremental = false }
		END
		[ ! -d "$built" ] || tar -c -C "$built" --exclude=incremental --exclude='*cargo?rustgo*' . | tar -x -C "$1/generator/target"`
	if output, err := exec.Command("sh", "-ec", script, "sh", folder).CombinedOutput(); err != nil {
		t.Fatalf("preparing a cache: %v\n%s", err, output)
	}
}
