package abi

// SystemV is the convention of amd64 on Linux and macOS.
func SystemV(s Signature) Plan {
	var p Plan
	var used [2]int // by Area
	if t := s.Result; t != nil && t.Size > 16 {
		p.Result = Value{Parts: words(address, 0), Indirect: true}
		used[General]++
	} else if t != nil {
		p.Result.Parts, _ = eightbytes(t, used)
	}
	for i := range s.Params {
		t := s.passed(i)
		if t.Size <= 16 {
			// A struct goes in registers whole or not at all, and later arguments may take those it left.
			if parts, after := eightbytes(t, used); after[General] <= 6 && after[Vector] <= 8 {
				p.Args, used = append(p.Args, Value{Parts: parts}), after
				continue
			}
		}
		p.Args = append(p.Args, Value{Parts: p.push(t, 8)})
	}
	p.Vectors = used[Vector]
	return p
}

// eightbytes gives each eight bytes of t the next register: a vector one if they hold only floats.
func eightbytes(t *Type, used [2]int) ([]Part, [2]int) {
	areas := [2]Area{Vector, Vector}
	for _, f := range t.Scalars() {
		if f.Type.Kind != Float {
			areas[f.Offset/8] = General
		}
	}
	parts := words(t, 0)
	for i := range parts {
		parts[i].Area, parts[i].At = areas[i], used[areas[i]]
		used[areas[i]]++
	}
	return parts, used
}
