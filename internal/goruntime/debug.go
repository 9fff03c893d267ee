package goruntime

import (
	"slices"
	"strings"
	"syscall"
)

// Checks names the start-up checks, for RUSTGO_DEBUG=fail=name,name. The name
// "all" stands for every one.
var Checks = []string{"bounds", "m", "types", "p", "mark", "cgo", "preempt", "libcall", "systemstack", "gsignal", "coroutine", "vdso"}

var forced = func() []string {
	setting, _ := syscall.Getenv("RUSTGO_DEBUG")
	return parseForced(setting)
}()

// Forced reports whether RUSTGO_DEBUG makes the named check fail.
func Forced(check string) bool {
	return slices.Contains(forced, check) || slices.Contains(forced, "all")
}

// parseForced returns the names after "fail=", up to the next key.
func parseForced(setting string) (names []string) {
	key := ""
	for item := range strings.SplitSeq(setting, ",") {
		if k, value, ok := strings.Cut(item, "="); ok {
			key, item = k, value
		}
		if key != "fail" || item == "" {
			continue
		}
		if item != "all" && !slices.Contains(Checks, item) {
			print("rustgo: RUSTGO_DEBUG names no check \"", item, "\"; use all, ", strings.Join(Checks, ", "), "\n")
			continue
		}
		names = append(names, item)
	}
	return names
}

// debugValue returns what a GODEBUG setting gives the name last, or "0".
func debugValue(setting, name string) string {
	found := "0"
	for item := range strings.SplitSeq(setting, ",") {
		if value, ok := strings.CutPrefix(item, name+"="); ok {
			found = value
		}
	}
	return found
}
