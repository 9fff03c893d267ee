package regex

import (
	"fmt"
	"regexp/syntax"
	"slices"
	"strings"
	"unsafe"
)

// A Regexp is a compiled pattern. Many goroutines may use it at once.
type Regexp struct {
	engine *engine
	expr   string
	// names has an element for each group, and first for the whole match.
	names []string
}

// Compile compiles a pattern. A mistake in it gives a [*syntax.Error].
func Compile(expr string) (*Regexp, error) {
	tree, err := syntax.Parse(expr, syntax.Perl)
	if err != nil {
		return nil, err
	}
	var translated strings.Builder
	translate(&translated, tree)
	engine, err := newEngine(translated.String())
	if err != nil {
		return nil, fmt.Errorf("regex: compiling %#q: %w", expr, err)
	}
	return &Regexp{engine, expr, tree.CapNames()}, nil
}

// MustCompile is like [Compile], but panics on an error.
func MustCompile(expr string) *Regexp {
	re, err := Compile(expr)
	if err != nil {
		panic(err)
	}
	return re
}

// Close frees the pattern's memory without waiting for the collector. A search
// after it panics.
func (re *Regexp) Close() error { return re.engine.Close() }

// String returns the pattern as it was given.
func (re *Regexp) String() string { return re.expr }

// NumSubexp returns the number of capturing groups.
func (re *Regexp) NumSubexp() int { return len(re.names) - 1 }

// SubexpNames returns the name of each group by its number, or "" where it has
// none. Do not modify the slice.
func (re *Regexp) SubexpNames() []string { return re.names }

// SubexpIndex returns the number of the first group with this name, or -1.
func (re *Regexp) SubexpIndex(name string) int {
	if name == "" {
		return -1
	}
	return slices.Index(re.names, name)
}

// Match reports whether b holds a match.
func (re *Regexp) Match(b []byte) bool { return re.engine.IsMatch(view(b)) }

// MatchString reports whether s holds a match.
func (re *Regexp) MatchString(s string) bool { return re.engine.IsMatch(s) }

// Count returns the number of matches that [Regexp.FindAll] would find, and allocates nothing.
func (re *Regexp) Count(b []byte) int { return re.engine.Count(view(b)) }

// CountString is [Regexp.Count] for a string.
func (re *Regexp) CountString(s string) int { return re.engine.Count(s) }

// view lets one set of searches serve bytes and strings. The string must not outlive the search.
func view(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }
