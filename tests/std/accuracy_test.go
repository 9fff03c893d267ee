package std

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

// The OS layer has its own exponentials, logarithms and powers. These
// references for them are good to over 100 bits.

func wide(x float64) *big.Float { return new(big.Float).SetPrec(192).SetFloat64(x) }

func wideExp(x *big.Float) *big.Float {
	const halvings = 20
	small, sum := new(big.Float).SetMantExp(x, -halvings), wide(1)
	for n := 14.0; n > 0; n-- {
		sum.Add(sum.Quo(sum.Mul(sum, small), wide(n)), wide(1))
	}
	for range halvings {
		sum.Mul(sum, sum)
	}
	return sum
}

// wideLn improves Go's answer by Newton's method.
func wideLn(x float64) *big.Float {
	y := wide(math.Log(x))
	for range 2 {
		ratio := new(big.Float).Quo(wide(x), wideExp(y))
		y.Add(y, ratio.Sub(ratio, wide(1)))
	}
	return y
}

func TestMathsPowersAreAccurate(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	ln2, ln10 := wideLn(2), wideLn(10)
	references := map[string]func(x, y float64) *big.Float{
		"exp":   func(x, _ float64) *big.Float { return wideExp(wide(x)) },
		"exp2":  func(x, _ float64) *big.Float { return wideExp(wide(x).Mul(wide(x), ln2)) },
		"ln":    func(x, _ float64) *big.Float { return wideLn(x) },
		"log2":  func(x, _ float64) *big.Float { return wide(0).Quo(wideLn(x), ln2) },
		"log10": func(x, _ float64) *big.Float { return wide(0).Quo(wideLn(x), ln10) },
		"powf":  func(x, y float64) *big.Float { return wideExp(wide(y).Mul(wide(y), wideLn(x))) },
	}
	// spread is in (-limit, limit), and as often tiny as large.
	spread := func(limit float64) float64 {
		return (2*random.Float64() - 1) * limit * [...]float64{1, 1 / limit, 0.02 / limit, 1e-5 / limit}[random.IntN(4)]
	}
	for _, name := range []string{"exp", "exp2", "ln", "log2", "log10", "powf"} {
		for i := range 2000 {
			bits, limit := 53, 680.0
			if i%2 == 1 {
				bits, limit = 24, 80
			}
			x := spread(limit)
			y := spread(limit) / x
			if name != "exp" && name != "exp2" {
				x = math.Exp(x)
			}
			got := Maths(name, x, y, 0)
			if bits == 24 {
				x, y = float64(float32(x)), float64(float32(y))
				got = float64(Maths32(name, float32(x), float32(y), 0))
			}
			want := references[name](x, y)
			if rounded, _ := want.Float32(); bits == 24 && (rounded > 1e38 || name == "powf" && rounded < 1e-37) {
				continue
			}
			off := wide(0).Sub(wide(got), want)
			if units, _ := off.SetMantExp(off, bits-want.MantExp(nil)).Float64(); math.Abs(units) > 0.55 {
				t.Errorf("%s(%x, %x) in %d bits is %.2f units off", name, x, y, bits, units)
			}
		}
	}
}

func TestMathsExactPowers(t *testing.T) {
	for n := 0.0; n <= 22; n++ {
		ten, two := math.Pow10(int(n)), math.Ldexp(1, int(40*n))
		if Maths("powf", 10, n, 0) != ten || Maths("log10", ten, 0, 0) != n ||
			Maths("exp2", 40*n, 0, 0) != two || Maths("log2", two, 0, 0) != 40*n {
			t.Errorf("a power or logarithm is inexact for %v", n)
		}
	}
}
