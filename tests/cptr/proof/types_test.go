//go:build linux && amd64 && !race

package proof

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// shape is a type in both languages: a scalar, a struct, or an array inside a struct.
type shape struct {
	goName, cName string
	// literal makes a random constant that both languages read alike. Scalars have one.
	literal func(*rand.Rand) string
	// promoted is the C type in which a scalar passes through "...", if another.
	promoted string
	// members holds a struct's fields, or every element of an array.
	members []*shape
	array   bool
}

func integer(goName string, bits int, signed bool) *shape {
	s := &shape{goName: goName, cName: fmt.Sprintf("__UINT%d_TYPE__", bits)}
	s.literal = func(r *rand.Rand) string { return fmt.Sprintf("%#x", r.Uint64()>>(64-bits)) }
	if signed {
		s.cName = fmt.Sprintf("__INT%d_TYPE__", bits)
		s.literal = func(r *rand.Rand) string { return fmt.Sprint(int64(r.Uint64()) >> (64 - bits)) }
	}
	if bits < 32 {
		s.promoted = "int"
	}
	return s
}

// float's constants use every bit of the significand, and are exact.
func float(goName, cName, promoted string, bits int) *shape {
	return &shape{goName: goName, cName: cName, promoted: promoted, literal: func(r *rand.Rand) string {
		return fmt.Sprintf("%s%#xp%d", []string{"", "-"}[r.IntN(2)], r.Uint64()>>(64-bits)|1, r.IntN(60)-60)
	}}
}

var (
	i8, i16, i32, i64 = integer("int8", 8, true), integer("int16", 16, true), integer("int32", 32, true), integer("int64", 64, true)
	u8, u16, u32, u64 = integer("uint8", 8, false), integer("uint16", 16, false), integer("uint32", 32, false), integer("uint64", 64, false)
	f32, f64          = float("float32", "float", "double", 24), float("float64", "double", "", 53)

	boolean = &shape{goName: "bool", cName: "_Bool", promoted: "int", literal: func(r *rand.Rand) string {
		return fmt.Sprint(r.IntN(2) == 0)
	}}
	// Both sides define at(n) as an address in one array.
	pointer = &shape{goName: "unsafe.Pointer", cName: "void *", literal: func(r *rand.Rand) string {
		return fmt.Sprintf("at(%d)", r.IntN(256))
	}}

	floats   = []*shape{f32, f64}
	integers = []*shape{i8, i16, i32, i64, u8, u16, u32, u64, integer("int", 64, true), integer("uintptr", 64, false), boolean, pointer}
	scalars  = append([]*shape{f32, f32, f32, f64, f64, f64}, integers...)
)

func structOf(members ...*shape) *shape { return &shape{members: members} }

func arrayOf(n int, element *shape) *shape {
	return &shape{members: repeat(n, element), array: true}
}

func repeat(n int, s *shape) []*shape {
	list := make([]*shape, n)
	for i := range list {
		list[i] = s
	}
	return list
}

// leaves calls visit with the path, the same in both languages, of each scalar in s.
func (s *shape) leaves(path string, visit func(path string, scalar *shape)) {
	if s.literal != nil {
		visit(path, s)
	}
	for i, m := range s.members {
		if s.array {
			m.leaves(fmt.Sprintf("%s[%d]", path, i), visit)
		} else {
			m.leaves(fmt.Sprintf("%s.F%d", path, i), visit)
		}
	}
}

func (s *shape) inGo() string {
	if s.literal != nil {
		return s.goName
	}
	if s.array {
		return fmt.Sprintf("[%d]%s", len(s.members), s.members[0].inGo())
	}
	var fields []string
	for i, m := range s.members {
		fields = append(fields, fmt.Sprintf("F%d %s", i, m.inGo()))
	}
	return "struct{" + strings.Join(fields, "; ") + "}"
}

// inC declares name as an s.
func (s *shape) inC(name string) string {
	if s.literal != nil {
		return s.cName + " " + name
	}
	if s.array {
		return s.members[0].inC(fmt.Sprintf("%s[%d]", name, len(s.members)))
	}
	fields := ""
	for i, m := range s.members {
		fields += m.inC(fmt.Sprint("F", i)) + "; "
	}
	return "struct { " + fields + "} " + name
}
