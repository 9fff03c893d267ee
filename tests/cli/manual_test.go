//go:build linux

package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rustgo/rustgo/tests/internal/suite"
)

func readPage(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(repository, name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

var fence = regexp.MustCompile("(?ms)^```([^\n]*)\n(.*?)^```$")

// A step is a command of the manual, and lines that its output must have, in order.
type step struct {
	command string
	want    []string
}

// steps reads a page's "console" blocks, in which "…" stands for any text, and the blocks that
// name a file to write.
func steps(page string) (all []step) {
	for _, block := range fence.FindAllStringSubmatch(page, -1) {
		kind, text := block[1], block[2]
		if _, file, ok := strings.Cut(kind, " file="); ok {
			all = append(all, step{command: fmt.Sprintf("cat >%s <<'END'\n%sEND", file, text)})
		}
		if kind != "console" {
			continue
		}
		for line := range strings.Lines(text) {
			if command, ok := strings.CutPrefix(line, "$ "); ok {
				all = append(all, step{command: command})
			} else {
				last := &all[len(all)-1]
				last.want = append(last.want, strings.TrimSuffix(line, "\n"))
			}
		}
	}
	return all
}

// follow types a page's commands into one shell. With oneArch it edits each new crate as init
// does where Rust has one target, which halves the time.
func follow(u *user, page string, oneArch bool) {
	const separator = "=== next step ==="
	all := steps(readPage(u.t, page))
	if len(all) == 0 {
		u.t.Fatalf("%s has no commands", page)
	}
	var script strings.Builder
	for _, step := range all {
		fmt.Fprintf(&script, "{\n%s\n} || exit\necho '%s'\n", step.command, separator)
		if oneArch && strings.HasSuffix(step.command, "rustgo init\n") {
			script.WriteString(`grep -q ^arch rust/Cargo.toml || echo "arch = '$HOSTARCH'" >>rust/Cargo.toml` + "\n")
		}
	}
	for i, output := range strings.Split(u.run(script.String()), separator+"\n")[:len(all)] {
		pattern := "(?m)"
		for _, line := range all[i].want {
			pattern += "^" + regexp.MustCompile(" ?… ?").ReplaceAllString(regexp.QuoteMeta(line), ".*") + "$(?s:.*)"
		}
		if !regexp.MustCompile(pattern).MatchString(output) {
			u.t.Errorf("$ %sgot:\n%swant:\n%s", all[i].command, output, strings.Join(all[i].want, "\n"))
		}
	}
}

func TestTutorial(t *testing.T) {
	follow(newUser(t), "docs/tutorial.md", true)
}

func TestCommandsPage(t *testing.T) {
	u := newUser(t)
	u.env = append(u.env, "PATH="+tools+":"+os.Getenv("PATH"))
	follow(u, "docs/commands.md", true)

	page := readPage(t, "docs/commands.md")
	help := u.run("for command in init generate check explain; do rustgo $command --help; done")
	for _, flag := range regexp.MustCompile(`--[a-z-]+`).FindAllString(help, -1) {
		if flag != "--help" && !strings.Contains(page, flag+"`") {
			t.Errorf("docs/commands.md does not describe %s", flag)
		}
	}
}

// Each message that the troubleshooting page quotes must be one that the product can print.
func TestTroubleshootingQuotesRealMessages(t *testing.T) {
	sources := newUser(t).run(`cd "$RUSTGO"; git grep -h --untracked '' -- '*.go' '*.rs' ':!*_test.go' ':!tests'`)
	// Rust continues a string on the next line after a backslash.
	sources = regexp.MustCompile(`\\\n\s*`).ReplaceAllString(sources, "")
	quotes := regexp.MustCompile("(?m)^\\| `([^`]+)` \\|").FindAllStringSubmatch(readPage(t, "docs/troubleshooting.md"), -1)
	if len(quotes) == 0 {
		t.Fatal("the page quotes no message")
	}
	for _, quote := range quotes {
		for _, part := range strings.Split(quote[1], "…") {
			if !strings.Contains(sources, strings.TrimSpace(part)) {
				t.Errorf("nothing prints %q", quote[1])
			}
		}
	}
}

func TestReadme(t *testing.T) {
	follow(newUser(t), "README.md", !suite.Thorough)
}
