package types

import (
	"math"
	"math/big"
	"math/rand/v2"
	"net/netip"
	"reflect"
	"slices"
	"testing"
	"time"
	"unicode/utf8"
)

// A generator makes random values that Rust's types allow.
type generator struct{ *rand.Rand }

var (
	enums = map[reflect.Type][]any{
		reflect.TypeFor[Color](): {ColorRed, ColorGreen, ColorBlue},
		reflect.TypeFor[Sign]():  {SignMinus, SignPlus},
		reflect.TypeFor[Even]():  {Even(0), Even(2), Even(math.MaxUint32 - 1)},
		reflect.TypeFor[Count](): {Count(1), Count(math.MaxUint32)},
		reflect.TypeFor[Price](): {Price("0.00"), Price("12.34")},
	}
	shapes = []Shape{ShapeEmpty{}, ShapeCircle{}, ShapePolygon{}, ShapeGroup{}}
)

// bits favours the values at the ends of each size.
func (g generator) bits() uint64 {
	if g.IntN(3) == 0 {
		return 1<<(g.IntN(9)*8)>>g.IntN(2) - uint64(g.IntN(2))
	}
	return g.Uint64() >> g.IntN(64)
}

func (g generator) rune() rune {
	for {
		if r := rune(g.IntN(utf8.MaxRune+1) >> g.IntN(20)); utf8.ValidRune(r) {
			return r
		}
	}
}

// address returns an IPv4 address, the same inside an IPv6 one, or any IPv6 one.
func (g generator) address() netip.Addr {
	wide := netip.AddrFrom16(g.value(reflect.TypeFor[[16]byte](), 0).Interface().([16]byte))
	narrow := netip.AddrFrom4([4]byte(wide.AsSlice()))
	return []netip.Addr{narrow, netip.AddrFrom16(narrow.As16()), wide}[g.IntN(3)]
}

// fill sets v. Go's types do not show what Rust makes of an int or an int32, so
// those are given values that suit usize and char.
func (g generator) fill(v reflect.Value, depth int) {
	length := g.IntN(5) * min(depth, 1)
	switch t := v.Type(); {
	case enums[t] != nil:
		v.Set(reflect.ValueOf(enums[t][g.IntN(len(enums[t]))]))
	case t == reflect.TypeFor[time.Time]():
		v.Set(reflect.ValueOf(time.Unix(g.Int64N(1<<40)-1<<39, g.Int64N(1e9))))
	case t == reflect.TypeFor[*big.Int]():
		// Within both u128 and i128, and never 0, which has two forms.
		n := new(big.Int).SetUint64(g.bits() >> 1)
		v.Set(reflect.ValueOf(n.Lsh(n, uint(g.IntN(65))).Or(n, new(big.Int).SetUint64(g.bits()|1))))
	case t == reflect.TypeFor[netip.Addr]():
		v.Set(reflect.ValueOf(g.address()))
	case t == reflect.TypeFor[netip.AddrPort]():
		zone := []string{"", "1", "4294967295"}[g.IntN(3)]
		v.Set(reflect.ValueOf(netip.AddrPortFrom(g.address().WithZone(zone), uint16(g.bits()))))
	case t == reflect.TypeFor[time.Duration]():
		v.SetInt(int64(g.bits() >> 1))
	case t.Kind() == reflect.Int:
		v.SetInt(int64(g.bits() & math.MaxInt))
	case t.Kind() == reflect.Int32:
		v.SetInt(int64(g.rune()))
	case v.CanInt():
		v.SetInt(int64(g.bits()))
	case v.CanUint():
		v.SetUint(g.bits())
	case v.CanFloat():
		v.SetFloat(math.Ldexp(g.NormFloat64(), g.IntN(400)-200))
	case t.Kind() == reflect.Bool:
		v.SetBool(g.IntN(2) == 0)
	case t.Kind() == reflect.String:
		// Long strings are copied in another way than short ones.
		runes := make([]rune, g.IntN(600)>>g.IntN(10))
		for i := range runes {
			runes[i] = g.rune()
		}
		v.SetString(string(runes))
	case t.Kind() == reflect.Slice:
		v.Set(reflect.MakeSlice(t, length, length))
		fallthrough
	case t.Kind() == reflect.Array:
		for i := range v.Len() {
			g.fill(v.Index(i), depth-1)
		}
	case t.Kind() == reflect.Map:
		v.Set(reflect.MakeMap(t))
		for range length {
			v.SetMapIndex(g.value(t.Key(), depth-1), g.value(t.Elem(), depth-1))
		}
	case t.Kind() == reflect.Pointer:
		if length > 1 {
			v.Set(g.value(t.Elem(), depth-1).Addr())
		}
	case t.Kind() == reflect.Interface:
		v.Set(g.value(reflect.TypeOf(shapes[g.IntN(length+1)%len(shapes)]), depth-1))
	default:
		for i := range v.NumField() {
			isOptional := t.Field(i).Name == "OtherShape" || t == reflect.TypeFor[ShapeGroup]() && i == 1
			if !isOptional || depth > 0 && g.IntN(2) == 0 {
				g.fill(v.Field(i), depth)
			}
		}
	}
}

func (g generator) value(t reflect.Type, depth int) reflect.Value {
	v := reflect.New(t).Elem()
	g.fill(v, max(depth, 0))
	return v
}

func TestRandomValuesComeBack(t *testing.T) {
	for seed, echo := range []any{
		EchoU8, EchoU16, EchoU32, EchoU64, EchoUsize, EchoI8, EchoI16, EchoI32, EchoI64, EchoIsize,
		EchoF32, EchoF64, EchoBool, EchoChar, EchoArray, EchoEmptyArray, EchoStringArray, EchoRef,
		EchoString, EchoStr, EchoCow, EchoGoStr, EchoPath, EchoPathBuf, EchoDuration, EchoTime,
		EchoBytes, EchoFloats, EchoPoints, EchoRanges, EchoStrings, EchoWords, EchoChunks, EchoMap, EchoMapRef,
		EchoOptions, EchoPointers, EchoPairs, EchoPoint, EchoPointRef, EchoRange, EchoPadded, EchoHash,
		EchoUserID, EchoCelsius, EchoTags, EchoMaybe, EchoUnit, EchoColor, EchoSign, EchoShape, EchoShapeRef,
		EchoTree, EchoToken, EchoBoxed, EchoEverything, EchoSecret,
		EchoU128, EchoI128, EchoSet, EchoDeque, EchoBoxedSlice, EchoArcSlice, EchoCowSlice, EchoCowStrings,
		EchoBoxedStr, EchoArcStr, EchoSpan, EchoIP, EchoSocket, EchoTimes, EchoAssorted, EchoEven, EchoPrices,
	} {
		f, g := reflect.ValueOf(echo), generator{rand.New(rand.NewPCG(1, uint64(seed)))}
		for range 200 {
			in := g.value(f.Type().In(0), 4)
			if in.Kind() == reflect.Pointer && in.IsNil() {
				continue
			}
			if out := f.Call([]reflect.Value{in})[0]; !reflect.DeepEqual(out.Interface(), in.Interface()) {
				t.Fatalf("%v, seed %d:\nsent %#v\ngot  %#v", f.Type(), seed, in, out)
			}
		}
	}
}

type goFerry struct{}

func (goFerry) Carry(cargo Cargo) Cargo { return cargo }

func TestRandomValuesComeBackThroughSequencesFuncsAndMethods(t *testing.T) {
	g := generator{rand.New(rand.NewPCG(2, 1))}
	for _, ferry := range []Ferry{goFerry{}, RustFerry()} {
		sent := make([]Cargo, 40)
		for i := range sent {
			g.fill(reflect.ValueOf(&sent[i]).Elem(), 4)
		}
		equal(t, slices.Collect(RelayCargo(slices.Values(sent), RustFerry().Carry, ferry)), sent)
	}
}

func TestValuesThatTheGeneratorLeavesOut(t *testing.T) {
	equal(t, list(EchoI32(math.MinInt32), EchoIsize(math.MinInt)), list(int32(math.MinInt32), math.MinInt))
	for _, bits := range []uint64{1 << 63, 0x7ff8_0000_0000_1234, 0xfff0 << 48, 1} {
		equal(t, math.Float64bits(EchoF64(math.Float64frombits(bits))), bits)
	}
	equal(t, list(EchoGoStr("\xff\x00"), EchoPath("/\xfe"), EchoPathBuf("\xc3")), list("\xff\x00", "/\xfe", "\xc3"))
	if zero := EchoTime(time.Time{}); !zero.IsZero() {
		t.Errorf("the zero time became %v", zero)
	}
	many := Numbers(100_000)
	equal(t, many[99_999], "number 99999")
	equal(t, EchoStrings(many), many)
}

func TestRustSeesTheSameValues(t *testing.T) {
	shape := ShapeGroup{[]Shape{ShapeEmpty{}}, ShapeCircle{Center: Point{1, -2}, Radius: 3}}
	got := Show(Padded{1, 2, 3}, shape, new(*uint32), map[UserID]Sign{9: SignMinus, 4: SignPlus}, time.Unix(-2, 5e8))
	equal(t, got, "Padded(1, 2, 3) Group([Empty], Some(Circle { center: Point { x: 1.0, y: -2.0 }, radius: 3.0 })) "+
		"Some(None) {UserId(4): Plus, UserId(9): Minus} Err(1.5s)")
}
