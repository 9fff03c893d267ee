package main

import (
	"errors"
	"fmt"
	"strings"
)

const manifestName = "rustgo_manifest.txt"

// A manifest records what a package was generated from. The generator's
// install/manifest.rs writes it, and docs/commands.md gives the format.
type manifest struct {
	generator       string
	dev             bool
	directives      []string
	inputs, outputs []record
}

// A record is the state of a file, named by its path from the package.
type record struct{ state, path string }

func parseManifest(text string) (*manifest, error) {
	m := new(manifest)
	for i, line := range strings.Split(text, "\n") {
		kind, rest, _ := strings.Cut(line, " ")
		state, path, pair := strings.Cut(rest, " ")
		switch {
		case kind == "flag" && pair && state == "dev":
			m.dev = true
		case kind == "", kind == "#", kind == "rustc", kind == "cc", kind == "flag" && pair:
		case kind == "rustgo":
			m.generator = rest
		case kind == "directive":
			m.directives = append(m.directives, rest)
		case kind == "input" && pair:
			m.inputs = append(m.inputs, record{state, path})
		case kind == "output" && pair:
			m.outputs = append(m.outputs, record{state, path})
		default:
			return nil, fmt.Errorf("line %d is not understood", i+1)
		}
	}
	if len(m.outputs) == 0 {
		return nil, errors.New("it lists no output")
	}
	return m, nil
}
