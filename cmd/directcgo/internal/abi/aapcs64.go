package abi

// resultRegister is x8, which holds the address of a large result.
const resultRegister = 8

// AAPCS64 is the convention of arm64 on Linux.
func AAPCS64(s Signature) Plan {
	c := newArmCall(s.Result)
	for i := range s.Params {
		c.pass(s.passed(i), 8)
	}
	return c.Plan
}

// armCall hands out the registers that all arm64 conventions share.
type armCall struct {
	Plan
	general, vector int
}

func newArmCall(result *Type) *armCall {
	c := new(armCall)
	if result == nil {
		return c
	}
	if members := floatMembers(result); members != nil {
		c.Result.Parts = vectors(members, 0)
	} else if result.Size <= 16 {
		c.Result.Parts = words(result, 0)
	} else {
		c.Result = Value{Parts: words(address, resultRegister), Indirect: true}
	}
	return c
}

// pass places t in registers, or else in stack slots of the given size. Unlike
// System V, an argument that does not fit uses up the registers of its area.
func (c *armCall) pass(t *Type, slot int) {
	var v Value
	if members := floatMembers(t); members != nil {
		v.Parts = vectors(members, c.vector)
		if c.vector += len(members); c.vector > 8 {
			v.Parts = c.push(t, slot)
		}
	} else {
		if t.Size > 16 {
			t, v.Indirect = address, true
		}
		v.Parts = words(t, c.general)
		if c.general += len(v.Parts); c.general > 8 {
			v.Parts = c.push(t, slot)
		}
	}
	c.Args = append(c.Args, v)
}

// floatMembers returns the members of a float or of a homogeneous aggregate:
// at most four floats of one size, and no padding. For other types it is nil.
func floatMembers(t *Type) []Field {
	if t.Size > 32 {
		return nil
	}
	members := t.Scalars()
	for _, m := range members {
		if m.Type.Kind != Float || m.Type.Size*len(members) != t.Size || len(members) > 4 {
			return nil
		}
	}
	return members
}

func vectors(members []Field, first int) []Part {
	parts := make([]Part, len(members))
	for i, m := range members {
		parts[i] = Part{m.Offset, m.Type.Size, Vector, first + i}
	}
	return parts
}
