//go:build (linux || darwin || windows || freebsd) && (amd64 || arm64)

package goruntime

import (
	"reflect"
	"runtime"
	"runtime/debug"
	"unsafe"
)

// describe returns the types runtime.g, runtime.m and runtime.p, given the
// address of a P, or nils.
//
// The allocator puts a pointer to its type in front of any object as large as a
// P, and the other two types are reachable from there. Unlike a linkname, this
// cannot break the build on a later Go.
func describe(address uintptr) (g, m, p reflect.Type) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() { _ = recover() }() // address is a guess
	descriptor := peek(address - 8)
	if !inTypeSection(descriptor) {
		return nil, nil, nil
	}
	var value any
	(*[2]uintptr)(unsafe.Pointer(&value))[0] = descriptor
	p = reflect.TypeOf(value)
	if p.Kind() != reflect.Struct || p.String() != "runtime.p" {
		return nil, nil, nil
	}
	g = follow(follow(p, "sudogcache"), "g")
	m = follow(g, "m")
	if m == nil || g.String() != "runtime.g" || m.String() != "runtime.m" {
		return nil, nil, nil
	}
	return g, m, p
}

// inTypeSection reports whether an address lies among the type descriptors of a
// module on the call stack. In a plugin, the runtime's is not the first. A Frame
// points to the description of its module, which reflection can read.
func inTypeSection(address uintptr) bool {
	var pcs [16]uintptr
	frames := runtime.CallersFrames(pcs[:runtime.Callers(0, pcs[:])])
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		module := reflect.ValueOf(&frame).Elem().FieldByName("funcInfo").FieldByName("datap").Elem()
		if module.FieldByName("types").Uint() <= uint64(address) && uint64(address) < module.FieldByName("etypes").Uint() {
			return true
		}
	}
	return false
}

// member returns the type and offset of a struct's own field, or nil.
func member(t reflect.Type, name string) (reflect.Type, uintptr) {
	if t == nil || t.Kind() != reflect.Struct {
		return nil, 0
	}
	field, ok := t.FieldByName(name)
	if !ok || len(field.Index) != 1 {
		return nil, 0
	}
	return field.Type, field.Offset
}

// follow returns the type that a field holds, behind slices and pointers.
func follow(t reflect.Type, name string) reflect.Type {
	t, _ = member(t, name)
	for t != nil && (t.Kind() == reflect.Slice || t.Kind() == reflect.Pointer) {
		t = t.Elem()
	}
	return t
}

// at reports whether a field has the given kind and offset.
func at(t reflect.Type, name string, kind reflect.Kind, offset uintptr) bool {
	field, actual := member(t, name)
	return field != nil && field.Kind() == kind && actual == offset
}

// word returns the offset of a field that holds an address, or 0.
func word(t reflect.Type, name string) uintptr {
	field, offset := member(t, name)
	if field == nil || field.Kind() != reflect.Uintptr && field.Kind() != reflect.Pointer {
		return 0
	}
	return offset
}
