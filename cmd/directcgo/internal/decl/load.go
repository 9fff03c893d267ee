// Package decl reads the bodyless declarations of a Go package as C functions.
package decl

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/tools/go/packages"
)

// Dirs returns the folders of the packages that the patterns name on a platform.
func Dirs(patterns []string, goos, goarch, tags string) ([]string, error) {
	listed, err := packages.Load(config(packages.NeedName|packages.NeedFiles, "", goos, goarch, tags), patterns...)
	if err != nil {
		return nil, err
	}
	var dirs []string
	for _, p := range listed {
		if len(p.GoFiles)+len(p.IgnoredFiles) == 0 && len(p.Errors) > 0 {
			return nil, errors.New(p.Errors[0].Msg)
		}
		dirs = append(dirs, p.Dir)
	}
	return dirs, nil
}

func config(mode packages.LoadMode, dir, goos, goarch, tags string) *packages.Config {
	// With cgo on, files that import "C" are listed and can be reported. It is never run.
	c := &packages.Config{Mode: mode, Dir: dir, Env: append(os.Environ(), "GOOS="+goos, "GOARCH="+goarch, "CGO_ENABLED=1")}
	if tags != "" {
		c.BuildFlags = []string{"-tags=" + tags}
	}
	return c
}

// Load reads the package in dir as it is built for a platform, leaving out the
// files for which generated returns true. It returns nil if nothing is left.
func Load(dir, goos, goarch, tags string, generated func(path string) bool) (*Package, []error) {
	mode := packages.NeedName | packages.NeedFiles | packages.NeedImports | packages.NeedDeps
	listed, err := packages.Load(config(mode, dir, goos, goarch, tags), ".")
	if err != nil {
		return nil, []error{err}
	}
	root := listed[0]
	root.GoFiles = slices.DeleteFunc(root.GoFiles, generated)
	if len(root.GoFiles) == 0 {
		return nil, nil
	}
	c := checker{fset: token.NewFileSet(), sizes: types.SizesFor("gc", goarch), done: map[*packages.Package]*types.Package{}}
	files, errs := c.parse(root)
	if errs != nil {
		return nil, errs
	}
	r := reader{fset: c.fset, sizes: c.sizes, info: &types.Info{Defs: map[*ast.Ident]types.Object{}}}
	r.pkg = c.check(root, files, r.info, func(err error) { r.typeErrors = append(r.typeErrors, err) })
	for _, path := range root.OtherFiles {
		if filepath.Ext(path) == ".s" && !generated(path) {
			text, err := os.ReadFile(path)
			if err != nil {
				return nil, []error{err}
			}
			r.noteAssembly(text)
		}
	}
	return r.read(files)
}

// checker type-checks declarations from source. Export data would need every
// dependency compiled for every platform, in a format that changes with Go.
type checker struct {
	fset  *token.FileSet
	sizes types.Sizes
	done  map[*packages.Package]*types.Package
}

func (c *checker) parse(p *packages.Package) (files []*ast.File, errs []error) {
	for _, path := range p.GoFiles {
		file, err := parser.ParseFile(c.fset, path, nil, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			errs = append(errs, err)
		}
		if file != nil {
			files = append(files, file)
		}
	}
	return files, errs
}

// check carries on after errors: they matter only where they spoil a declaration's types.
func (c *checker) check(p *packages.Package, files []*ast.File, info *types.Info, report func(error)) *types.Package {
	c.done[p] = nil // an import cycle then fails instead of recursing
	config := types.Config{IgnoreFuncBodies: true, Sizes: c.sizes, Error: report}
	config.Importer = importer(func(path string) (*types.Package, error) {
		if path == "unsafe" {
			return types.Unsafe, nil
		}
		imported := p.Imports[path]
		if _, seen := c.done[imported]; !seen && imported != nil && len(imported.GoFiles) > 0 {
			files, _ := c.parse(imported)
			c.check(imported, files, nil, func(error) {})
		}
		if c.done[imported] == nil {
			return nil, fmt.Errorf("run go build to see why")
		}
		return c.done[imported], nil
	})
	c.done[p], _ = config.Check(p.PkgPath, c.fset, files, info)
	return c.done[p]
}

type importer func(path string) (*types.Package, error)

func (f importer) Import(path string) (*types.Package, error) { return f(path) }
