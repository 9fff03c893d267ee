package numbers

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"strconv"
	"strings"
	"testing"
	"unicode"
)

// A group is the constants whose names start with one word.
type group struct {
	name, comment string
	members       []member
}

type member struct {
	name, comment string // the name lacks its group's
	value         int
}

// table reads numbers.go.
func table(t *testing.T) map[string]group {
	t.Helper()
	file, err := parser.ParseFile(token.NewFileSet(), "numbers.go", nil, parser.ParseComments)
	if err != nil {
		t.Fatal(err)
	}
	groups := map[string]group{}
	for _, declaration := range file.Decls {
		block := declaration.(*ast.GenDecl)
		if !block.Lparen.IsValid() {
			continue
		}
		first := block.Specs[0].(*ast.ValueSpec).Names[0].Name
		g := group{name: first[:1+strings.IndexFunc(first[1:], unicode.IsUpper)], comment: block.Doc.Text()}
		for _, spec := range block.Specs {
			g.members = append(g.members, readMember(t, g.name, spec.(*ast.ValueSpec)))
		}
		if _, twice := groups[g.name]; twice {
			t.Fatalf("the group %s has two blocks", g.name)
		}
		groups[g.name] = g
	}
	return groups
}

func readMember(t *testing.T, group string, spec *ast.ValueSpec) member {
	t.Helper()
	name, inGroup := strings.CutPrefix(spec.Names[0].Name, group)
	if inGroup && len(spec.Values) == 1 && spec.Comment != nil {
		if literal, ok := spec.Values[0].(*ast.BasicLit); ok {
			if value, err := strconv.Atoi(literal.Value); err == nil {
				return member{name, spec.Comment.Text(), value}
			}
		}
	}
	t.Fatalf("%s must start with %s, and have a decimal value and a comment", spec.Names[0].Name, group)
	return member{}
}

func TestNoNumberHasTwoNames(t *testing.T) {
	for _, g := range table(t) {
		names := map[int]string{}
		for _, m := range g.members {
			if other, taken := names[m.value]; taken {
				t.Errorf("%s %d is both %s and %s", g.name, m.value, other, m.name)
			}
			names[m.value] = m.name
		}
	}
}

func TestReleasedNumbersStay(t *testing.T) {
	now := map[string]bool{}
	for _, g := range table(t) {
		for _, m := range g.members {
			now[g.name+m.name+" "+strconv.Itoa(m.value)] = true
		}
	}
	released, err := os.ReadFile("testdata/released.txt")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(released)) {
		if line = strings.TrimSpace(line); !now[line] && !strings.HasPrefix(line, "#") {
			t.Errorf("%q is gone or changed, and released packages rely on it", line)
		}
	}
}
