package decl

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"strconv"
	"strings"

	"github.com/rustgo/rustgo/cmd/directcgo/internal/abi"
)

// maxBytes bounds the arguments and result of one call, so that copying them
// cannot step over the guard page of the 8 MiB stack.
const maxBytes = 4 << 20

// Package is a Go package and the C functions that it declares.
type Package struct {
	Types *types.Package
	Sizes types.Sizes
	Funcs []*Func
}

// Func is one bodyless declaration.
type Func struct {
	Name string
	Go   *types.Signature
	// C leaves out Go's first parameter, the function pointer.
	C        abi.Signature
	Blocking bool
}

type reader struct {
	fset       *token.FileSet
	sizes      types.Sizes
	info       *types.Info
	pkg        *types.Package
	typeErrors []error
	// implemented holds the functions that get a body from assembly or the linker.
	implemented []string
	errs        []error
}

var textDirective = regexp.MustCompile(`(?m)^\s*TEXT\s+[^\s·]*·([\pL\pN_]+)`)

func (r *reader) noteAssembly(text []byte) {
	for _, match := range textDirective.FindAllSubmatch(text, -1) {
		r.implemented = append(r.implemented, string(match[1]))
	}
}

func (r *reader) errorf(pos token.Pos, format string, args ...any) {
	r.errs = append(r.errs, fmt.Errorf("%s: %s", r.fset.Position(pos), fmt.Sprintf(format, args...)))
}

func (r *reader) read(files []*ast.File) (*Package, []error) {
	p := &Package{Types: r.pkg, Sizes: r.sizes}
	directives := r.scanComments(files)
	implemented := map[string]bool{}
	for _, name := range r.implemented {
		implemented[name] = true
	}
	for _, file := range files {
		for _, d := range file.Decls {
			if d, ok := d.(*ast.FuncDecl); ok && d.Body == nil && !implemented[d.Name.Name] {
				f := r.function(d)
				r.applyDirectives(f, d.Doc, directives)
				p.Funcs = append(p.Funcs, f)
			}
		}
	}
	for c := range directives {
		r.errorf(c.Pos(), "%s applies to nothing; put it directly above a declaration without a body", c.Text)
	}
	for _, file := range files {
		for _, spec := range file.Imports {
			if spec.Path.Value == `"C"` && len(p.Funcs) > 0 {
				r.errorf(spec.Pos(), "Go cannot build cgo and assembly in one package; move the declarations without bodies to a package of their own")
			}
		}
	}
	return p, r.errs
}

// scanComments notes go:linkname targets, and returns every directive of this tool.
func (r *reader) scanComments(files []*ast.File) map[*ast.Comment]bool {
	directives := map[*ast.Comment]bool{}
	for _, file := range files {
		for _, group := range file.Comments {
			for _, c := range group.List {
				if words := strings.Fields(c.Text); words[0] == "//go:linkname" && len(words) > 1 {
					r.implemented = append(r.implemented, words[1])
				} else if strings.HasPrefix(c.Text, "//directcgo:") {
					directives[c] = true
				}
			}
		}
	}
	return directives
}

func (r *reader) function(d *ast.FuncDecl) *Func {
	f := &Func{Name: d.Name.Name}
	object, _ := r.info.Defs[d.Name].(*types.Func)
	if object == nil || d.Recv != nil || d.Type.TypeParams != nil || f.Name == "_" || f.Name == "init" {
		r.errorf(d.Name.Pos(), "%s cannot be written in assembly; declare a plain function with a name of its own, without a receiver or type parameters", f.Name)
		return f
	}
	f.Go = object.Signature()
	params, results := f.Go.Params(), f.Go.Results()
	if params.Len() == 0 || !isAddress(params.At(0).Type()) {
		r.errorf(d.Name.Pos(), "%s does not take the C function first; begin its parameters with fn unsafe.Pointer", f.Name)
		return f
	}
	bytes := 0
	for i := 1; i < params.Len(); i++ {
		t := r.value(f, params.At(i), "parameter")
		f.C.Params, bytes = append(f.C.Params, t), bytes+t.Size
	}
	if results.Len() > 1 {
		r.errorf(d.Type.Results.Pos(), "%s has %d results, and a C function has at most one; return a struct", f.Name, results.Len())
	} else if results.Len() == 1 {
		f.C.Result = r.value(f, results.At(0), "result")
		bytes += f.C.Result.Size
	}
	if bytes > maxBytes {
		r.errorf(d.Name.Pos(), "%s passes more than %d MiB by value, half of C's stack; pass a pointer", f.Name, maxBytes>>20)
	}
	return f
}

func isAddress(t types.Type) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && (basic.Kind() == types.UnsafePointer || basic.Kind() == types.Uintptr)
}

// value converts the type of a parameter or result. After an error it returns a stand-in.
func (r *reader) value(f *Func, v *types.Var, role string) *abi.Type {
	t, err := r.byValue(v.Type())
	if err != nil {
		r.errorf(v.Pos(), "%s: %s: %v", f.Name, strings.TrimSpace(role+" "+v.Name()), err)
		return abi.Scalar(abi.Signed, 8)
	}
	return t
}

// applyDirectives also removes the directives that it uses from pending.
func (r *reader) applyDirectives(f *Func, doc *ast.CommentGroup, pending map[*ast.Comment]bool) {
	if doc == nil {
		return
	}
	for _, c := range doc.List {
		if !pending[c] {
			continue
		}
		delete(pending, c)
		switch words := strings.Fields(c.Text); {
		case words[0] == "//directcgo:blocking" && len(words) == 1:
			f.Blocking = true
		case words[0] == "//directcgo:variadic":
			n, err := strconv.Atoi(strings.Join(words[1:], " "))
			if err != nil || n < 0 || n > len(f.C.Params) {
				r.errorf(c.Pos(), `//directcgo:variadic needs the number of C parameters before the "...", from 0 to %d`, len(f.C.Params))
			}
			f.C.Variadic, f.C.Fixed = true, n
		default:
			r.errorf(c.Pos(), "unknown directive %s; use //directcgo:blocking or //directcgo:variadic N", c.Text)
		}
	}
}
