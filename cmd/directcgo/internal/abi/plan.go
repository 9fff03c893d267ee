package abi

// Signature is the type of a C function, as one call sees it.
type Signature struct {
	Params []*Type
	// Result is nil for void.
	Result *Type
	// Variadic says that the prototype ends in "..." after Fixed parameters.
	Variadic bool
	Fixed    int
}

// Promoted reports whether argument i is a float that C widens to a double.
func (s Signature) Promoted(i int) bool {
	return s.unnamed(i) && s.Params[i].Kind == Float && s.Params[i].Size == 4
}

// unnamed reports whether argument i matches the "...".
func (s Signature) unnamed(i int) bool { return s.Variadic && i >= s.Fixed }

// passed returns the type in which argument i travels.
func (s Signature) passed(i int) *Type {
	if s.Promoted(i) {
		return Scalar(Float, 8)
	}
	return s.Params[i]
}

// Area is a set of places that can hold part of a value.
type Area int

// The areas. Registers are numbered in the order in which the convention uses them.
const (
	General Area = iota
	Vector
	Stack
)

// Part places Size bytes, from Offset in a value. An integer is first extended
// to 64 bits, so its part may be larger than it is.
type Part struct {
	Offset, Size int
	Area         Area
	// At is the number of a register, or an offset from the stack pointer.
	At int
}

// Value says how one argument or result travels.
type Value struct {
	Parts []Part
	// Indirect means that the value is in the caller's memory, and Parts places its address.
	Indirect bool
}

// Plan says how a whole call is made.
type Plan struct {
	Args   []Value
	Result Value
	// Stack is the number of bytes that the callee owns above the stack pointer.
	Stack int
	// Vectors is the number of vector registers that hold arguments, where the callee must be told.
	Vectors int
}

// Convention plans calls for one platform.
type Convention func(Signature) Plan

var address = Scalar(Pointer, 8)

// words places t in general registers from first on, eight bytes in each.
func words(t *Type, first int) []Part {
	var parts []Part
	for offset := 0; offset < t.Size; offset += 8 {
		parts = append(parts, Part{offset, min(8, t.Size-offset), General, first + offset/8})
	}
	return parts
}

// push places t on the stack, in a whole number of slots of the given size.
func (p *Plan) push(t *Type, slot int) []Part {
	at := RoundUp(p.Stack, slot)
	p.Stack = at + RoundUp(t.Size, slot)
	if t.IsScalar() && t.Kind != Float {
		return []Part{{0, slot, Stack, at}}
	}
	return []Part{{0, t.Size, Stack, at}}
}
