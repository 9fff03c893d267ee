package symbols

import (
	"reflect"
	"runtime"
	"strings"
	"testing"
)

func TestEndIsTheFirstAddressOutside(t *testing.T) {
	for _, function := range []any{parse, lookup, Backtrace} {
		start := reflect.ValueOf(function).Pointer()
		want := start
		for f := runtime.FuncForPC(want); f != nil && f.Entry() == start; f = runtime.FuncForPC(want) {
			want++
		}
		if got := End(start); got != want {
			t.Errorf("a function at %#x ends at %#x, want %#x", start, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("<a::B as c::D>::e", "serde-1.0.0/src/@ rust: x.rs")
	f.Add("(code)", "")
	f.Fuzz(func(t *testing.T, function, file string) {
		if _, ok := parse(file, 7); ok != strings.Contains(file, "rust: ") {
			t.Errorf("%q is taken for Rust: %v", file, ok)
		}
		// No Rust path has an @.
		function, file = strings.ReplaceAll(function, "@", ""), strings.TrimSpace(file)
		want := frame{function, file + ":7"}
		if file == "" {
			want.place = ""
		}
		if got, ok := parse("/a/package/rust: "+function+" @ "+file, 7); !ok || got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}
