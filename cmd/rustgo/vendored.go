//go:build rustgo_vendored

package main

// No build has this tag, but "go mod vendor" follows these imports. So an edit of a crate
// in a vendored module cannot need a package that is not there.
import (
	_ "github.com/rustgo/rustgo/rt/cgolib"
	_ "github.com/rustgo/rustgo/rt/core"
	_ "github.com/rustgo/rustgo/rt/dynamic"
	_ "github.com/rustgo/rustgo/rt/logs"
	_ "github.com/rustgo/rustgo/rt/network"
	_ "github.com/rustgo/rustgo/rt/network/resolver"
	_ "github.com/rustgo/rustgo/rt/objects"
	_ "github.com/rustgo/rustgo/rt/system"
)
