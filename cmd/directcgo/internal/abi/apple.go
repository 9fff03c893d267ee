package abi

// Apple is the convention of arm64 on macOS. It differs from AAPCS64 on the
// stack, where named arguments are packed and all unnamed ones go.
func Apple(s Signature) Plan {
	c := newArmCall(s.Result)
	for i := range s.Params {
		t := s.passed(i)
		switch {
		case s.unnamed(i):
			c.general, c.vector = 8, 8
			c.pass(t, 8)
		case t.IsScalar() || floatMembers(t) != nil:
			c.pass(t, t.Align)
		default:
			c.pass(t, 8)
		}
	}
	return c.Plan
}
