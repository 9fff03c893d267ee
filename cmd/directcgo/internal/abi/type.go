// Package abi decides where each C calling convention puts arguments and results.
package abi

// Kind is the sort of a C type.
type Kind int

// The kinds of type. A bool is an Unsigned of one byte.
const (
	Signed Kind = iota
	Unsigned
	Float
	Pointer
	Struct
	Array
)

// Type is a C type on a 64-bit platform.
type Type struct {
	Kind        Kind
	Size, Align int
	// Fields holds a struct's members, or an array's first element.
	Fields []Field
}

// Field is a member of a struct.
type Field struct {
	Offset int
	Type   *Type
}

// Scalar returns the number or pointer type of the given size.
func Scalar(kind Kind, size int) *Type {
	return &Type{Kind: kind, Size: size, Align: size}
}

// StructOf lays members out as C does.
func StructOf(members ...*Type) *Type {
	t := &Type{Kind: Struct, Align: 1}
	for _, m := range members {
		offset := RoundUp(t.Size, m.Align)
		t.Fields = append(t.Fields, Field{offset, m})
		t.Size, t.Align = offset+m.Size, max(t.Align, m.Align)
	}
	t.Size = RoundUp(t.Size, t.Align)
	return t
}

// ArrayOf returns the type of n elements in a row.
func ArrayOf(n int, element *Type) *Type {
	return &Type{Kind: Array, Size: n * element.Size, Align: element.Align, Fields: []Field{{0, element}}}
}

// IsScalar reports whether t is a number or a pointer.
func (t *Type) IsScalar() bool { return t.Kind < Struct }

// Scalars lists the numbers and pointers in t, in order.
func (t *Type) Scalars() []Field { return t.appendScalars(nil, 0) }

func (t *Type) appendScalars(list []Field, base int) []Field {
	switch t.Kind {
	case Struct:
		for _, f := range t.Fields {
			list = f.Type.appendScalars(list, base+f.Offset)
		}
	case Array:
		element := t.Fields[0].Type
		for offset := 0; offset < t.Size; offset += element.Size {
			list = element.appendScalars(list, base+offset)
		}
	default:
		list = append(list, Field{base, t})
	}
	return list
}

// HasPointers reports whether t is or holds a pointer.
func (t *Type) HasPointers() bool {
	for _, f := range t.Fields {
		if t.Size > 0 && f.Type.HasPointers() {
			return true
		}
	}
	return t.Kind == Pointer
}

// RoundUp returns the first multiple of unit that is at least n.
func RoundUp(n, unit int) int { return (n + unit - 1) / unit * unit }
