//go:build linux

package cli

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// staticcheck checks the form of a doc comment, but not that there is one.
func TestPublicGoItemsHaveDocComments(t *testing.T) {
	list, err := exec.Command("git", "-C", repository, "ls-files", "--",
		"*.go", ":!*_test.go", ":!*internal/*", ":!cmd", ":!tests", ":!bench").Output()
	if err != nil || len(list) == 0 {
		t.Fatalf("no Go files: %v", err)
	}
	for _, name := range strings.Fields(string(list)) {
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
