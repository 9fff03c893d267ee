//go:build linux && amd64 && !race

package proof

import "math/rand/v2"

type signature struct {
	params []*shape
	result *shape
	// fixed is the number of parameters before "...", or 0 without one.
	fixed int
}

// knownTraps returns signatures that other libraries have got wrong, and some very large ones.
func knownTraps() []signature {
	var list []signature
	for _, s := range []*shape{
		structOf(i64, f64),
		structOf(arrayOf(3, f32), u16),
		structOf(structOf(f32, f32), f64),
		structOf(f64, f64, f64, f64),
		structOf(i32, i32, i32, i32),
		structOf(i64, i64, i64),
		structOf(arrayOf(3, f32)),
		structOf(f32), structOf(f64), structOf(arrayOf(7, u8)),
		structOf(arrayOf(70, pointer)),
	} {
		list = append(list, signature{params: []*shape{s}, result: s})
		// One register short, on each platform, and then an argument that would still fit.
		for _, before := range [][]*shape{repeat(3, i64), repeat(5, i64), repeat(7, i64), repeat(7, f64)} {
			list = append(list, signature{params: append(before, s, i8, f32), result: s})
		}
	}
	huge := structOf(arrayOf(2, structOf(arrayOf(300, i64))), u8)
	return append(list,
		signature{},
		signature{params: []*shape{i8, i16}, result: i8},
		signature{params: append(repeat(8, i64), i8, i8, i16, u8, i32, boolean, i16, i64), result: i16},
		signature{params: []*shape{i8, huge, f32, i16, structOf(arrayOf(3, u8))}, result: huge},
		signature{params: repeat(100, i8), result: f32},
		signature{params: append([]*shape{pointer, f32, i8}, repeat(10, f64)...), result: i32, fixed: 1},
	)
}

func pick(r *rand.Rand, list []*shape) *shape { return list[r.IntN(len(list))] }

// randomSignature leans each signature to one sort of scalar, so that registers run out.
func randomSignature(r *rand.Rand) signature {
	var s signature
	palette := [][]*shape{scalars, scalars, floats, integers}[r.IntN(4)]
	for range r.IntN([]int{5, 12, 24}[r.IntN(3)]) {
		s.params = append(s.params, randomValue(r, palette))
	}
	if r.IntN(10) > 0 {
		s.result = randomValue(r, scalars)
	}
	if len(s.params) > 0 && r.IntN(6) == 0 {
		s.fixed = 1 + r.IntN(len(s.params))
		// C leaves va_start undefined after a parameter that would be promoted.
		if s.params[s.fixed-1].promoted != "" {
			s.params[s.fixed-1] = i32
		}
	}
	return s
}

func randomValue(r *rand.Rand, palette []*shape) *shape {
	switch r.IntN(10) {
	case 0:
		return randomStruct(r, []*shape{pick(r, floats)}, 1)
	case 1:
		return randomStruct(r, []*shape{i8, u8, i16, f32}, 1)
	case 2:
		return randomStruct(r, scalars, 0)
	case 3:
		return randomStruct(r, palette, 2)
	}
	return pick(r, palette)
}

func randomStruct(r *rand.Rand, palette []*shape, depth int) *shape {
	s := structOf()
	for range 1 + r.IntN(2) + r.IntN(2)*r.IntN(3) {
		member := pick(r, palette)
		if depth > 0 && r.IntN(4) == 0 {
			member = randomStruct(r, palette, depth-1)
		}
		if depth > 0 && r.IntN(5) == 0 {
			member = arrayOf(1+r.IntN(4), member)
		}
		s.members = append(s.members, member)
	}
	return s
}
