package std

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

var edges = []float64{
	0, math.Copysign(0, -1), 1, -1, 0.5, -0.5, 2, -2, 2.5, 3, -3, 10, 1000, -1000, 1 << 53, 1e300, -1e300, 1e-300,
	math.SmallestNonzeroFloat64, math.MaxFloat64, math.Inf(1), math.Inf(-1), math.NaN(),
}

func same(a, b float64) bool {
	return math.Float64bits(a) == math.Float64bits(b) || math.IsNaN(a) && math.IsNaN(b)
}

// near allows for Go's own errors. Zeros, infinities and NaNs must be the same.
func near(got, want, tolerance float64) bool {
	return same(got, want) || want != 0 && math.Abs(got-want) <= tolerance*math.Abs(want) && !math.IsInf(want, 0)
}

func unary(f func(float64) float64) func(x, y float64) float64 {
	return func(x, _ float64) float64 { return f(x) }
}

// withoutSubnormals helps Go's logarithms on amd64, which get those wrong.
func withoutSubnormals(log func(float64) float64) func(x, y float64) float64 {
	return func(x, _ float64) float64 {
		if x > 0 && x < 0x1p-1022 {
			return log(x*0x1p64) - log(0x1p64)
		}
		return log(x)
	}
}

func TestMathsAgreesWithGo(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for name, inGo := range map[string]func(x, y float64) float64{
		"sin": unary(math.Sin), "cos": unary(math.Cos), "tan": unary(math.Tan),
		"sin_cos.0": unary(math.Sin), "sin_cos.1": unary(math.Cos),
		"asin": unary(math.Asin), "acos": unary(math.Acos), "atan": unary(math.Atan),
		"sinh": unary(math.Sinh), "cosh": unary(math.Cosh), "tanh": unary(math.Tanh),
		"exp": unary(math.Exp), "exp2": unary(math.Exp2), "exp_m1": unary(math.Expm1),
		"ln": withoutSubnormals(math.Log), "log2": unary(math.Log2), "log10": withoutSubnormals(math.Log10),
		"ln_1p": unary(math.Log1p), "cbrt": unary(math.Cbrt), "floor": unary(math.Floor), "ceil": unary(math.Ceil),
		"trunc": unary(math.Trunc), "round": unary(math.Round), "round_ties_even": unary(math.RoundToEven),
		"powf": math.Pow, "atan2": math.Atan2, "hypot": math.Hypot, "rem": math.Mod,
	} {
		compare := func(x, y float64) {
			// Go loses the sign of an angle whose tangent underflows.
			if name == "atan2" && x != 0 && x/y == 0 {
				return
			}
			if got, want := Maths(name, x, y, 0), inGo(x, y); !near(got, want, 1e-11) {
				t.Errorf("f64 %s(%v, %v) = %v, want %v", name, x, y, got, want)
			}
			a, b := float32(x), float32(y)
			if got, want := Maths32(name, a, b, 0), float32(inGo(float64(a), float64(b))); !near(float64(got), float64(want), 4e-7) {
				t.Errorf("f32 %s(%v, %v) = %v, want %v", name, a, b, got, want)
			}
		}
		for _, x := range edges {
			for _, y := range edges {
				compare(x, y)
			}
		}
		for range 2000 {
			compare(random.NormFloat64()*math.Pow(10, random.Float64()*3-2), random.NormFloat64()*3)
		}
	}
}

// awkward returns a number with long runs of equal bits, on which roundings tie and digits carry.
func awkward(random *rand.Rand) uint64 {
	n := [...]uint64{0, math.MaxUint64, random.Uint64()}[random.IntN(3)]
	for range random.IntN(4) {
		n ^= 1<<random.IntN(64) - 1
	}
	return n
}

func TestMathsFusesExactly(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	number := func(exponent int) float64 {
		return math.Ldexp(math.Float64frombits(awkward(random)&^(0x7ff<<52)|1023<<52), exponent)
	}
	exact := func(x, y, z float64) *big.Float {
		sum := new(big.Float).SetPrec(4400).SetFloat64(x)
		return sum.Add(sum.Mul(sum, big.NewFloat(y)), big.NewFloat(z))
	}
	for range 20_000 {
		e := [...]int{0, -1074, -1022, 1022, -149, -126}[random.IntN(6)]
		x, y, z := number(e/2+random.IntN(5)-2), number(e/2), number(min(e+random.IntN(140)-110, 1023))
		if random.IntN(4) == 0 && !math.IsInf(x*y, 0) {
			z = -x * y
		}
		if want, _ := exact(x, y, z).Float64(); Maths("mul_add", x, y, z) != want {
			t.Fatalf("f64 %x * %x + %x = %x, want %x", x, y, z, Maths("mul_add", x, y, z), want)
		}
		if a, b, c := float32(x), float32(y), float32(z); e < 100 {
			if want, _ := exact(float64(a), float64(b), float64(c)).Float32(); Maths32("mul_add", a, b, c) != want {
				t.Fatalf("f32 %x * %x + %x = %x, want %x", a, b, c, Maths32("mul_add", a, b, c), want)
			}
		}
	}
	for _, x := range edges {
		for _, y := range edges {
			for _, z := range edges {
				if got, want := Maths("mul_add", x, y, z), math.FMA(x, y, z); !same(got, want) && (z != 0 || x*y != 0) {
					t.Errorf("%v * %v + %v = %v, want %v", x, y, z, got, want)
				}
			}
		}
	}
}

func TestMathsDivides128Bits(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	value := func(words [2]uint64, signed bool) *big.Int {
		high := new(big.Int).SetUint64(words[1])
		if signed {
			high.SetInt64(int64(words[1]))
		}
		return high.Add(high.Lsh(high, 64), new(big.Int).SetUint64(words[0]))
	}
	for range 20_000 {
		a := [2]uint64{awkward(random), awkward(random)}
		b := [2]uint64{awkward(random), awkward(random) >> random.IntN(100)}
		if b == [2]uint64{} {
			continue
		}
		got := Divide(a, b)
		for i, signed := range []bool{false, true} {
			quotient, remainder := new(big.Int).QuoRem(value(a, signed), value(b, signed), new(big.Int))
			// The least number over -1 wraps around.
			if value(got[2*i], signed).CmpAbs(quotient) != 0 || value(got[2*i+1], signed).Cmp(remainder) != 0 ||
				quotient.BitLen() < 128 && value(got[2*i], signed).Sign() != quotient.Sign() {
				t.Fatalf("%x / %x gave %x", a, b, got)
			}
		}
	}
}

func TestMathsOnTheGoroutinesStack(t *testing.T) {
	bytes := []byte("abcd")
	want := math.Sin(3)*math.Exp(3) + 1 + 27
	if got := DirectMaths(3, bytes); !near(got, want, 1e-14) || string(bytes) != "bcdd" {
		t.Errorf("got %v and %q", got, bytes)
	}
}
