// Package symbols names the Rust code at an address.
//
// An image is one function to Go. The generator writes each stretch of it under
// a #line directive whose file name is "rust: function @ file", so the same
// table serves panics, crash reports, profiles and debuggers.
package symbols

import (
	"runtime"
	"slices"
	"strconv"
	"strings"
)

type frame struct{ function, place string }

func lookup(pc uintptr) (frame, bool) {
	image := runtime.FuncForPC(pc)
	if image == nil {
		return frame{}, false
	}
	return parse(image.FileLine(pc))
}

// parse reads a place in Go's line table, and reports whether it is in Rust code.
func parse(name string, line int) (frame, bool) {
	_, label, ok := strings.Cut(name, "rust: ")
	function, file, _ := strings.Cut(label, " @")
	if file = strings.TrimSpace(file); file != "" {
		file += ":" + strconv.Itoa(line)
	}
	return frame{function, file}, ok
}

// Describe returns the Rust function and line at pc, or "" if it is in no image.
func Describe(pc uintptr) string {
	f, ok := lookup(pc)
	if ok && f.place != "" {
		return f.function + " at " + f.place
	}
	return f.function
}

// End returns the address after the small function that starts at start.
func End(start uintptr) uintptr {
	const largest = 1 << 20
	holds := func(offset uintptr) bool {
		f := runtime.FuncForPC(start + offset)
		return f != nil && f.Entry() == start
	}
	// Looking near the start first pages in less of Go's tables.
	beyond := uintptr(256)
	for beyond < largest && holds(beyond) {
		beyond *= 2
	}
	var last uintptr
	for step := beyond / 2; step > 0; step /= 2 {
		if holds(last + step) {
			last += step
		}
	}
	return start + last + 1
}

// Backtrace formats the return addresses of a panic, less the frames that raise it.
func Backtrace(callers []uintptr) string {
	var frames []frame
	for _, pc := range callers {
		// The call is the instruction before the return address.
		if f, ok := lookup(pc - 1); ok {
			frames = append(frames, f)
		}
	}
	if first := slices.IndexFunc(frames, isRaising); first >= 0 {
		for frames = frames[first:]; len(frames) > 0 && isRaising(frames[0]); {
			frames = frames[1:]
		}
	}
	var text strings.Builder
	for _, f := range frames {
		text.WriteString(f.function + "\n")
		if f.place != "" {
			text.WriteString("\t" + f.place + "\n")
		}
	}
	return text.String()
}

func isRaising(f frame) bool {
	for _, part := range []string{"std::panicking::", "core::panicking::", "__rust_end_short_backtrace", "rust_begin_unwind"} {
		if strings.Contains(f.function, part) {
			return true
		}
	}
	return false
}
