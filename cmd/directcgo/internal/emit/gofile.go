package emit

import (
	"fmt"
	"go/format"
	"go/types"
	"strings"

	"github.com/rustgo/rustgo/cmd/directcgo/internal/abi"
	"github.com/rustgo/rustgo/cmd/directcgo/internal/decl"
)

const stubsPath = "github.com/rustgo/rustgo/directcgo/stubs"

const support = `
var directcgoTable directcgostubs.V2

func directcgoCall(body, args unsafe.Pointer) { directcgoTable.Call(body, args) }

func directcgoBlock(body, args unsafe.Pointer) { directcgoTable.Block(body, args) }
`

// Go returns the Go half of the generated code, from its package clause on.
func Go(p *decl.Package) (string, error) {
	g := goFile{pkg: p, seen: map[string]bool{}}
	for _, f := range p.Funcs {
		g.function(f)
	}
	var w writer
	w.line("package %s\n\nimport (\n\"unsafe\"\n\ndirectcgostubs %q", p.Types.Name(), stubsPath)
	for _, imported := range g.imports {
		w.line("%s %q", g.qualify(imported), imported.Path())
	}
	w.line(")\n%s\n%s", support, g.twins.String())
	w.line("// An error here means that a declaration or one of its types has changed: run directcgo again.")
	w.line("func _() {\n%s}", g.checks.String())
	text, err := format.Source([]byte(w.String()))
	return string(text), err
}

type goFile struct {
	pkg           *decl.Package
	imports       []*types.Package
	twins, checks writer
	// seen holds the types that already have a check.
	seen map[string]bool
}

// qualify imports p under a name that the user's declarations are unlikely to have.
func (g *goFile) qualify(p *types.Package) string {
	if p == g.pkg.Types {
		return ""
	}
	if p == types.Unsafe {
		return "unsafe"
	}
	i := 0
	for i < len(g.imports) && g.imports[i] != p {
		i++
	}
	if i == len(g.imports) {
		g.imports = append(g.imports, p)
	}
	return fmt.Sprint("directcgo", i, p.Name())
}

func (g *goFile) spell(t types.Type) string { return types.TypeString(t, g.qualify) }

// function declares f's twin, from which the compiler derives its stack map.
func (g *goFile) function(f *decl.Func) {
	var params []string
	for i := range f.Go.Params().Len() {
		name, t := fmt.Sprint("a", i), f.Go.Params().At(i).Type()
		if i == 0 {
			name = "fn"
		}
		params = append(params, name+" "+g.spell(t))
		g.pin(t)
	}
	signature := "(" + strings.Join(params, ", ") + ")"
	for result := range f.Go.Results().Variables() {
		signature += " (r " + g.spell(result.Type()) + ")"
		g.pin(result.Type())
	}
	g.twins.line("func %s%s\n", twinName(f), signature)
	// Go's arguments lie the same way under every convention.
	if c := newCall(f, abi.SystemV); len(c.addresses()) > 0 {
		g.twins.line("var directcgoAddresses_%s = %#v\n\n//go:nosplit\n//go:norace", f.Name, c.addresses())
		g.twins.line("func %s(body, args unsafe.Pointer) {\ndirectcgoTable.Follow(body, args, %t, directcgoAddresses_%s)\n}\n", c.runner(), f.Blocking, f.Name)
	}
	g.checks.line("_ = append([]func%s{}, %s)", signature, f.Name)
}

// pin writes checks that fail to compile once t's layout has changed.
func (g *goFile) pin(t types.Type) {
	switch t := t.(type) {
	case *types.Alias:
		g.pinName(t, t.Obj(), t.Rhs())
	case *types.Named:
		g.pinName(t, t.Obj(), t.Underlying())
	case *types.Array:
		g.pin(t.Elem())
	case *types.Struct:
		for f := range t.Fields() {
			g.pin(f.Type())
		}
	}
}

// pinName compares a name with its whole definition where this package can
// write that out, and otherwise checks its size.
func (g *goFile) pinName(t types.Type, name *types.TypeName, definition types.Type) {
	if g.seen[t.String()] {
		return
	}
	g.seen[t.String()] = true
	if name.Pkg() == g.pkg.Types && g.writable(definition) {
		g.checks.line("_ = (*%s)((*%s)(nil))", g.spell(definition), g.spell(t))
		g.pin(definition)
	} else {
		g.checks.line("_ = [%d]byte([unsafe.Sizeof(*new(%s))]byte{})", g.pkg.Sizes.Sizeof(t), g.spell(t))
	}
}

// writable reports whether t can be spelled with the package's own imports.
func (g *goFile) writable(t types.Type) bool {
	visible := func(o types.Object) bool { return o.Pkg() == nil || o.Pkg() == g.pkg.Types || o.Exported() }
	switch t := t.(type) {
	case *types.Basic:
		return t.Kind() != types.Invalid
	case interface{ Obj() *types.TypeName }:
		name := t.Obj()
		for _, imported := range g.pkg.Types.Imports() {
			if imported == name.Pkg() {
				return name.Exported()
			}
		}
		return name.Pkg() == nil || name.Pkg() == g.pkg.Types
	case *types.Array:
		return g.writable(t.Elem())
	case *types.Pointer:
		return g.writable(t.Elem())
	case *types.Struct:
		for f := range t.Fields() {
			if !visible(f) || !g.writable(f.Type()) {
				return false
			}
		}
		return true
	}
	return false
}
