package goruntime

import (
	"slices"
	"strings"
	"testing"
)

func FuzzParseForced(f *testing.F) {
	f.Add("a=m,fail=p,,mark,b=cgo,fail=all")
	f.Fuzz(func(t *testing.T, setting string) {
		names := parseForced(setting)
		for _, name := range names {
			_, after, _ := strings.Cut(setting, "fail=")
			if name != "all" && !slices.Contains(Checks, name) || !strings.Contains(after, name) {
				t.Errorf("invented %q", name)
			}
		}
		if more := parseForced(setting + ",fail=m,other=p"); !slices.Equal(more, append(names, "m")) {
			t.Errorf("with m added: %q", more)
		}
	})
}
