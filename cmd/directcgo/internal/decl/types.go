package decl

import (
	"errors"
	"fmt"
	"go/types"
	"slices"
	"strings"

	"github.com/rustgo/rustgo/cmd/directcgo/internal/abi"
)

// byValue returns the C type of a parameter or result.
func (r *reader) byValue(t types.Type) (*abi.Type, error) {
	c, err := r.convert(t)
	switch {
	case err != nil:
		return nil, err
	case c.Kind == abi.Array:
		return nil, r.refuse(t, "use a pointer to the array, or a struct that holds it")
	case c.Size == 0:
		return nil, r.refuse(t, "it is empty, so leave it out")
	case c.Size <= 16 && hasBlankBytes(t) && slices.ContainsFunc(c.Scalars(), isFloat):
		// Padding beside a float travels in a vector register, and a member in a general one.
		return nil, r.refuse(t, "a field named _ could be padding or a member, which travel differently; remove it if it is padding, and name it otherwise")
	}
	return c, nil
}

func isFloat(f abi.Field) bool { return f.Type.Kind == abi.Float }

// hasBlankBytes reports whether t has a field named _ that is a byte or an array of them.
func hasBlankBytes(t types.Type) bool {
	switch t := t.Underlying().(type) {
	case *types.Array:
		return hasBlankBytes(t.Elem())
	case *types.Struct:
		for f := range t.Fields() {
			member := f.Type().Underlying()
			if array, ok := member.(*types.Array); ok && array.Len() > 0 {
				member = array.Elem().Underlying()
			}
			basic, ok := member.(*types.Basic)
			if f.Name() == "_" && ok && basic.Info()&types.IsInteger != 0 || hasBlankBytes(f.Type()) {
				return true
			}
		}
	}
	return false
}

func (r *reader) refuse(t types.Type, remedy string) error {
	return fmt.Errorf("%s has no C form; %s", types.TypeString(t, types.RelativeTo(r.pkg)), remedy)
}

// unresolved explains a type that did not check.
func (r *reader) unresolved() error {
	for _, err := range r.typeErrors {
		if e, ok := err.(types.Error); ok && !e.Soft {
			return fmt.Errorf("its type has errors; the package's first is %w", err)
		}
	}
	return errors.New("its type has errors, or comes from cgo; declare it with Go's own types")
}

func (r *reader) convert(t types.Type) (*abi.Type, error) {
	switch u := t.Underlying().(type) {
	case *types.Basic:
		return r.basic(t, u)
	case *types.Pointer:
		if strings.Contains(u.String(), "invalid type") {
			return nil, r.unresolved()
		}
		return abi.Scalar(abi.Pointer, 8), nil
	case *types.Struct:
		return r.structure(t, u)
	case *types.Array:
		element, err := r.convert(u.Elem())
		switch {
		case err != nil:
			return nil, err
		case u.Len() < 0:
			return nil, r.unresolved()
		case element.Size > 0 && u.Len() > int64(maxBytes/element.Size):
			return nil, r.refuse(t, "it is too large for C's stack, so use a pointer")
		}
		return abi.ArrayOf(int(u.Len()), element), nil
	case *types.Slice:
		return nil, r.refuse(t, "use a pointer to the first element and a length")
	case *types.Signature:
		return nil, r.refuse(t, "use an unsafe.Pointer to a C function, or package cgocall for C that calls Go")
	default:
		return nil, r.refuse(t, "use numbers, pointers and structs of them")
	}
}

func (r *reader) basic(t types.Type, u *types.Basic) (*abi.Type, error) {
	if u.Kind() == types.Invalid {
		return nil, r.unresolved()
	}
	switch size, info := int(r.sizes.Sizeof(u)), u.Info(); {
	case u.Kind() == types.UnsafePointer:
		return abi.Scalar(abi.Pointer, size), nil
	case info&(types.IsUnsigned|types.IsBoolean) != 0:
		return abi.Scalar(abi.Unsigned, size), nil
	case info&types.IsInteger != 0:
		return abi.Scalar(abi.Signed, size), nil
	case info&types.IsFloat != 0:
		return abi.Scalar(abi.Float, size), nil
	case info&types.IsComplex != 0:
		half := abi.Scalar(abi.Float, size/2)
		return abi.StructOf(half, half), nil
	}
	return nil, r.refuse(t, "use a *byte, with a length or a final zero byte")
}

func (r *reader) structure(t types.Type, u *types.Struct) (*abi.Type, error) {
	var members []*abi.Type
	for f := range u.Fields() {
		member, err := r.convert(f.Type())
		if err != nil {
			return nil, fmt.Errorf("field %s: %w", f.Name(), err)
		}
		members = append(members, member)
	}
	c := abi.StructOf(members...)
	if int64(c.Size) != r.sizes.Sizeof(u) {
		return nil, r.refuse(t, "Go pads a struct that ends in an empty field and C does not, so move that field to the front")
	}
	return c, nil
}
