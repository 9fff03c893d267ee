package numbers

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "write each crate's src/numbers.rs")

// An enum is a group as Rust has it.
type enum struct {
	group, name string
	// received means that Rust gets such a number from Go, and must look it up.
	received bool
	// below, unless it is 0, leaves out the numbers from there up.
	below int
}

var crates = map[string][]enum{
	"rustgo": {
		{group: "Status", name: "StatusKind"},
		{group: "Reason", name: "Reason"},
		{group: "Header", name: "HeaderField"},
		{group: "Tray", name: "TrayMeasure"},
		{group: "Callback", name: "CallbackOp"},
		{group: "Signal", name: "Signal"},
		{group: "Task", name: "TaskState"},
		{group: "Flag", name: "FlagBit"},
		{group: "Context", name: "ContextMethod"},
		{group: "Stream", name: "StreamMethod"},
		{group: "Dynamic", name: "DynamicKind", received: true},
		{group: "Library", name: "LibraryOp", received: true},
		{group: "Service", name: "Service", below: FirstSystemService},
	},
	"rustgo-os": {
		{group: "Host", name: "HostFunction"},
		{group: "Op", name: "Op", received: true},
		{group: "Service", name: "Service"},
	},
}

const header = `// Code generated from internal/numbers/numbers.go. DO NOT EDIT.

//! The numbers that this crate shares with Go.

// Only Go uses some of them.
#![allow(dead_code)]
`

func (e enum) write(out *strings.Builder, g group) {
	comment := func(indent, text string) {
		for line := range strings.Lines(text) {
			fmt.Fprintln(out, indent+strings.TrimSpace("/// "+line))
		}
	}
	members := slices.DeleteFunc(slices.Clone(g.members), func(m member) bool { return e.below != 0 && m.value >= e.below })
	out.WriteString("\n")
	comment("", g.comment)
	fmt.Fprintf(out, "#[derive(Clone, Copy)]\npub enum %s {\n", e.name)
	for _, m := range members {
		comment("    ", m.comment)
		fmt.Fprintf(out, "    %s = %d,\n", m.name, m.value)
	}
	out.WriteString("}\n")
	if e.received {
		fmt.Fprintf(out, "\nimpl %s {\n    /// Looks up a number from Go.\n", e.name)
		out.WriteString("    pub fn from_number(number: u64) -> Option<Self> {\n        match number {\n")
		for _, m := range members {
			fmt.Fprintf(out, "            %d => Some(Self::%s),\n", m.value, m.name)
		}
		out.WriteString("            _ => None,\n        }\n    }\n}\n")
	}
}

func TestRustHasTheSameNumbers(t *testing.T) {
	groups := table(t)
	for crate, enums := range crates {
		var want strings.Builder
		want.WriteString(header)
		for _, e := range enums {
			e.write(&want, groups[e.group])
		}
		path := "../../crates/" + crate + "/src/numbers.rs"
		if *update {
			if err := os.WriteFile(path, []byte(want.String()), 0o666); err != nil {
				t.Fatal(err)
			}
		}
		if got, err := os.ReadFile(path); err != nil || string(got) != want.String() {
			t.Errorf("%s is out of date (error %v): run `go test ./internal/numbers -update`", path, err)
		}
	}
}
