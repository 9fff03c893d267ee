//go:build linux

package cli

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// publicGoFiles lists the sources of the packages that others can import.
func publicGoFiles(t *testing.T) []string {
	list, err := exec.Command("git", "-C", repository, "ls-files", "--",
		"*.go", ":!*_test.go", ":!*internal/*", ":!cmd", ":!*/demo/*", ":!tests", ":!bench").Output()
	if err != nil || len(list) == 0 {
		t.Fatalf("no Go files: %v", err)
	}
	return strings.Fields(string(list))
}

func TestPublicGoPackagesHaveExamples(t *testing.T) {
	// That package only carries the generator's sources to cmd/rustgo.
	seen := map[string]bool{"crates": true}
	for _, name := range publicGoFiles(t) {
		folder := filepath.Dir(name)
		if seen[folder] {
			continue
		}
		seen[folder] = true
		text, err := os.ReadFile(filepath.Join(repository, folder, "example_test.go"))
		if !strings.Contains(string(text), "\nfunc Example") {
			t.Errorf("%s has no example: %v", folder, err)
		}
	}
}

// staticcheck checks the form of a doc comment, but not that there is one.
func TestPublicGoItemsHaveDocComments(t *testing.T) {
	for _, name := range publicGoFiles(t) {
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(repository, name), nil, parser.ParseComments)
		if err != nil {
			t.Fatal(err)
		}
		require := func(item *ast.Ident, docs ...*ast.CommentGroup) {
			for _, doc := range docs {
				if doc.Text() != "" {
					return
				}
			}
			t.Errorf("%s: %s has no doc comment", name, item)
		}
		ast.FileExports(file)
		for _, declaration := range file.Decls {
			switch d := declaration.(type) {
			case *ast.FuncDecl:
				if d.Recv == nil || isPublic(d.Recv.List[0].Type) {
					require(d.Name, d.Doc)
				}
			case *ast.GenDecl:
				for _, spec := range d.Specs {
					switch s := spec.(type) {
					case *ast.TypeSpec:
						require(s.Name, s.Doc, d.Doc)
					case *ast.ValueSpec:
						require(s.Names[0], s.Doc, s.Comment, d.Doc)
					}
				}
			}
		}
	}
}

func isPublic(receiver ast.Expr) bool {
	for node := range ast.Preorder(receiver) {
		if name, ok := node.(*ast.Ident); ok {
			return name.IsExported()
		}
	}
	return false
}
