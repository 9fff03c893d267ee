package abi

// Win64 is the convention of amd64 on Windows. Each argument has one position,
// and the first four positions are registers with room on the stack to save them.
func Win64(s Signature) Plan {
	p := Plan{Stack: 32}
	position := 0
	switch t := s.Result; {
	case t == nil:
	case t.Kind == Float:
		p.Result.Parts = []Part{{0, t.Size, Vector, 0}}
	case fitsPosition(t):
		p.Result.Parts = words(t, 0)
	default:
		p.Result = Value{Parts: words(address, 0), Indirect: true}
		position++
	}
	for i := range s.Params {
		var v Value
		t := s.passed(i)
		if !fitsPosition(t) {
			t, v.Indirect = address, true
		}
		switch {
		case position >= 4:
			v.Parts = p.push(t, 8)
		case t.Kind != Float:
			v.Parts = words(t, position)
		case s.Variadic:
			// The callee saves the general registers without knowing which hold floats.
			v.Parts = append(words(t, position), Part{0, t.Size, Vector, position})
		default:
			v.Parts = []Part{{0, t.Size, Vector, position}}
		}
		p.Args = append(p.Args, v)
		position++
	}
	return p
}

func fitsPosition(t *Type) bool {
	return t.Size == 1 || t.Size == 2 || t.Size == 4 || t.Size == 8
}
