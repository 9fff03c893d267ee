package types

import (
	"fmt"
	"math"
	"runtime"
	"strings"
	"testing"
	"time"
	"unsafe"
)

func TestPlainArgumentsAndResults(t *testing.T) {
	Nothing()
	equal(t, Add(math.MaxUint64, 3), 2)
	equal(t, Scale(1.5, 2, true), -3)
	g := uint32(6)
	equal(t, Many(1, -2, []byte{3}, 4.5, "é", -6, &g, true, '✓', 10), "1 -2 [3] 4.5 é -6 7 true ✓ 10")
	equal(t, g, 7)
	equal(t, list(DivRem(-7, 2)), list(int32(-3), int32(-1), true))
	equal(t, list(DivRem(1, 0)), list(int32(0), int32(0), false))
	equal(t, list(Find([]byte("abc"), 'c')), list(2, true))
	equal(t, list(Halves([8]byte{1, 2, 3, 4, 5, 6, 7, 8})), list([4]byte{1, 2, 3, 4}, uint8(4), [4]byte{5, 6, 7, 8}))
	equal(t, Lengths(make([]byte, 1), make([]byte, 2), make([]byte, 4), "8 bytes!", make([]byte, 16)), 31)

	n := uint64(1)
	equal(t, list(Increment(&n, nil), Increment(&n, to[uint8](5)), Increment(nil, nil)), list(true, true, false))
	equal(t, n, 7)
}

func TestMoreResultsThanWords(t *testing.T) {
	equal(t, fmt.Sprint(Nine(1)), "1 2 3 4 5 6 7 8 9")
	equal(t, fmt.Sprint(FourArrays(1)), "[1] [2 2] [3 3 3] [4 4 4 4]")
	equal(t, list(SplitThree("a,b,c")), list("a", "b", []byte("c"), true))
	equal(t, list(SplitThree("a")), list("", "", []byte(nil), false))
}

var heapFloats = make([]float64, 4)

func TestSlicesOfNumbersAreNotCopied(t *testing.T) {
	equal(t, AddressOf(heapFloats[1:]), uint64(uintptr(unsafe.Pointer(&heapFloats[1]))))
}

func TestSizesSaturate(t *testing.T) {
	sizes := []int{2, math.MaxInt - 1}
	equal(t, DoubleAll(sizes), math.MaxInt)
	equal(t, sizes, []int{4, math.MaxInt})
	equal(t, list(Huge()), list([]int{math.MaxInt, 1}, [2]int{math.MaxInt, math.MaxInt}, to(math.MaxInt), time.Duration(math.MaxInt64)))
}

func TestNilIsEmptyAndEmptyIsNotNil(t *testing.T) {
	equal(t, list(CountChars(""), CountBytes(""), CollectChars(nil)), list(0, 0, ""))
	equal(t, list(Find(nil, 0)), list(0, false))
	Swap(nil, nil)
	equal(t, list(EchoBytes(nil), EchoFloats(nil), EchoStrings(nil)), list([]byte{}, []float64{}, []string{}))
	equal(t, EchoMap(nil), map[string][]int32{})
	equal(t, EchoChunks([][]uint16{nil}), [][]uint16{{}})
}

// Rust's empty vectors point to address 1, which is fatal in a stack that moves.
func TestEmptyResultsSurviveStackGrowth(t *testing.T) {
	onNewStack(func() {
		bytes, text, floats, words := Zeros(0), Repeat("x", 0), EchoFloats(nil), EchoWords([]string{""})
		growStack(2000)
		runtime.GC()
		equal(t, list(bytes, text, floats, words), list([]byte{}, "", []float64{}, []string{""}))
	})
}

func TestBorrowedResultsAreCopies(t *testing.T) {
	whole := [8]byte{1, 2, 3, 4}
	half, floats := FirstHalf(&whole), []float64{1}
	same := EchoFloats(floats)
	whole[0], floats[0] = 9, 9
	equal(t, list(*half, same), list([4]byte{1, 2, 3, 4}, []float64{1}))
	equal(t, list(Trim(" a "), ThisBuild()), list("a", Build{"release"}))
}

func TestChangesAreCopiedBack(t *testing.T) {
	words, log := []string{"a", "b"}, []byte{7}
	equal(t, list(Shout(words, &log, false)), list("AB", nil))
	equal(t, list(words, log), list([]string{"A", "B"}, []byte{7, 2}))

	words = []string{"c"}
	_, err := Shout(words, &log, true)
	equal(t, list(err.Error(), words, log), list("too loud", []string{"C"}, []byte{7, 2, 1}))

	buffer, total, last := make([]byte, 5), uint64(0), "end"
	Scatter([]byte("wxyz"), [][]byte{buffer[3:], nil, buffer[:2]}, &total, &last)
	equal(t, list(string(buffer), total, last), list("yz\x00wx", uint64(4), "end!"))
}

func TestMethodsOnValues(t *testing.T) {
	p := NewPoint(1, 1)
	p.Shift(Point{2, 3})
	equal(t, list(p, p.Length()), list(Point{3, 4}, 5.0))
	equal(t, list(ColorRed.Next(), ColorRed.IsWarm(), ColorBlue.IsWarm()), list(ColorGreen, true, false))
	equal(t, ShapeCorners(ShapePolygon{make([]Point, 3)}), 3)
}

func TestEnums(t *testing.T) {
	equal(t, list(int(ColorRed), int(ColorGreen), int(ColorBlue), int8(SignMinus)), list(0, 5, 6, int8(-1)))
	equal(t, fmt.Sprint(ColorBlue, Color(-3), Quick, ModeHTTPOnly), "Blue Color(-3) Fast HttpOnly")
}

func TestAValueWithADestructorIsDroppedOnce(t *testing.T) {
	before := Calls()
	equal(t, EchoSecret(Secret{1}), Secret{1})
	equal(t, Calls()-before, 2) // the call and the drop
}

func TestConstants(t *testing.T) {
	equal(t,
		list(MaxUserID, Lowest, MaxSize, Ratio, Tiny, Enabled, Quote, Motto, Timeout, Favourite, Root, PointDimensions),
		list(uint64(math.MaxUint64), int8(-128), math.MaxInt, float32(0.1), -5e-324, true, '\'', "a \"b\"\n\x00é😀 rt.x",
			1500*time.Millisecond, ColorBlue, UserID(7), uint8(2)))
}

func TestNamesThatGoReserves(t *testing.T) {
	hidden := v{secret: []Mode{Quick}}
	equal(t, keywords(1, "ab", hidden, struct{ F0, F1 uint8 }{3, 4}, 5, 6, 7), hidden)
}

func TestDeepRecursion(t *testing.T) {
	equal(t, Nesting([]byte(strings.Repeat("(", 20_000))), 20_000)
	tree := Chain(10_000)
	equal(t, EchoTree(tree), tree)
}
