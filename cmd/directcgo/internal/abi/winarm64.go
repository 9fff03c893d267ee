package abi

// WinARM64 is the convention of arm64 on Windows. It is AAPCS64, except that the
// arguments of a variadic function form one row of words, the first eight in x0 to x7.
// A struct can thus be split. This follows Microsoft; clang 19 does not split a named one.
func WinARM64(s Signature) Plan {
	if !s.Variadic {
		return AAPCS64(s)
	}
	p := newArmCall(s.Result).Plan
	next := 0
	for i := range s.Params {
		var v Value
		t := s.passed(i)
		if t.Size > 16 {
			t, v.Indirect = address, true
		}
		v.Parts = words(t, next)
		next += len(v.Parts)
		for j := range v.Parts {
			if part := &v.Parts[j]; part.At >= 8 {
				part.Area, part.At = Stack, p.Stack
				if t.IsScalar() && t.Kind != Float {
					part.Size = 8
				}
				p.Stack += 8
			}
		}
		p.Args = append(p.Args, v)
	}
	return p
}
