package abi

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

var (
	i8, i16, i32, i64 = Scalar(Signed, 1), Scalar(Signed, 2), Scalar(Signed, 4), Scalar(Signed, 8)
	f32, f64          = Scalar(Float, 4), Scalar(Float, 8)

	intDouble   = StructOf(i64, f64)
	floatsShort = StructOf(ArrayOf(3, f32), i16)
	nested      = StructOf(StructOf(f32, f32), f64)
	fourDoubles = StructOf(f64, f64, f64, f64)
	fourInts    = StructOf(ArrayOf(4, i32))
	threeFloats = StructOf(f32, f32, f32)
	threeBytes  = StructOf(ArrayOf(3, i8))
	large       = StructOf(i64, i64, i64)
)

func call(result *Type, params ...*Type) Signature {
	return Signature{Params: params, Result: result}
}

// after is a call whose params follow n arguments of type filler.
func after(n int, filler *Type, params ...*Type) Signature {
	return call(nil, append(slices.Repeat([]*Type{filler}, n), params...)...)
}

func variadic(fixed int, s Signature) Signature {
	s.Variadic, s.Fixed = true, fixed
	return s
}

// row expects the description of a plan to end with want. A part reads g0, v0 or
// s0:size for a general register, a vector register or the stack; & is an address.
type row struct {
	signature Signature
	want      string
}

func describe(v Value) string {
	var parts []string
	for _, p := range v.Parts {
		text := fmt.Sprintf("%c%d", "gvs"[p.Area], p.At)
		if p.Area == Stack {
			text += fmt.Sprint(":", p.Size)
		}
		parts = append(parts, text)
	}
	if v.Indirect {
		return "&" + parts[0]
	}
	return strings.Join(parts, "+")
}

func check(t *testing.T, convention Convention, rows []row) {
	t.Helper()
	for i, r := range rows {
		plan, got := convention(r.signature), ""
		for _, arg := range plan.Args {
			got += " " + describe(arg)
		}
		if r.signature.Result != nil {
			got += " -> " + describe(plan.Result)
		}
		if !strings.HasSuffix(got, " "+r.want) {
			t.Errorf("row %d: got%s, want %s", i, got, r.want)
		}
	}
}

func TestSystemV(t *testing.T) {
	check(t, SystemV, []row{
		{call(f32, i8, f64, i64, f32), "g0 v0 g1 v1 -> v0"},
		{call(intDouble, intDouble), "g0+v0 -> g0+v0"},
		{call(floatsShort, floatsShort), "v0+g0 -> v0+g0"},
		{call(nested, nested), "v0+v1 -> v0+v1"},
		{call(fourInts, fourInts), "g0+g1 -> g0+g1"},
		{call(fourDoubles, fourDoubles, i32), "s0:32 g1 -> &g0"},
		{after(5, i64, fourInts, i8, i8), "s0:16 g5 s16:8"},
		{after(8, f64, intDouble, i64, f32), "s0:16 g0 s16:4"},
		{variadic(1, after(8, f64, f32)), "s0:8"},
	})
	if n := SystemV(variadic(1, call(nil, i64, f32, nested))).Vectors; n != 3 {
		t.Errorf("a variadic call counts %d vector registers, want 3", n)
	}
}

func TestWin64(t *testing.T) {
	check(t, Win64, []row{
		{call(f32, i8, f64, i64, f32, i16), "g0 v1 g2 v3 s32:8 -> v0"},
		{call(StructOf(f64), StructOf(f32, f32)), "g0 -> g0"},
		{call(threeBytes, threeBytes, f64), "&g1 v2 -> &g0"},
		{after(4, i64, intDouble, f32), "&s32:8 s40:4"},
		{variadic(1, call(nil, f64, f32, i32)), "g0+v0 g1+v1 g2"},
	})
	if n := Win64(call(nil)).Stack; n != 32 {
		t.Errorf("a call without arguments reserves %d bytes, want 32", n)
	}
}

func TestAAPCS64(t *testing.T) {
	check(t, AAPCS64, []row{
		{call(intDouble, intDouble), "g0+g1 -> g0+g1"},
		{call(nested, floatsShort), "g0+g1 -> g0+g1"},
		{call(fourDoubles, f32, fourDoubles), "v0 v1+v2+v3+v4 -> v0+v1+v2+v3"},
		{call(large, large, StructOf(ArrayOf(5, f32))), "&g0 &g1 -> &g8"},
		{after(7, i64, fourInts, i8, i16), "s0:16 s16:8 s24:8"},
		{after(6, f64, threeFloats, f32, i32), "s0:12 s16:4 g0"},
		{variadic(1, call(nil, i64, f32, i8)), "g0 v0 g1"},
	})
}

func TestApple(t *testing.T) {
	check(t, Apple, []row{
		{call(fourDoubles, intDouble), "g0+g1 -> v0+v1+v2+v3"},
		{after(8, i64, i8, i8, i32, i16, i64), "s0:1 s1:1 s4:4 s8:2 s16:8"},
		{after(8, i64, i8, threeBytes, i8, large), "s0:1 s8:3 s16:1 &s24:8"},
		{after(8, f64, f32, threeFloats, f32), "s0:4 s4:12 s16:4"},
		{variadic(1, call(nil, i64, i8, f32, fourDoubles, large)), "g0 s0:8 s8:8 s16:32 &s48:8"},
	})
}

func TestWinARM64(t *testing.T) {
	check(t, WinARM64, []row{
		{call(nil, f64, threeFloats), "v0 v1+v2+v3"},
		{variadic(1, call(f64, f64, threeFloats, fourDoubles)), "g0 g1+g2 &g3 -> v0"},
		{variadic(1, after(7, i64, fourInts, i8)), "g7+s0:8 s8:8"},
	})
}
