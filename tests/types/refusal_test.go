package types

import (
	"testing"
	"time"
)

func TestForbiddenValuesAreRefused(t *testing.T) {
	var buffer [32]byte
	refuses(t, "dst", "nil", func() { Invert(nil, &buffer) })
	refuses(t, "src", "nil", func() { Invert(&buffer, nil) })
	refuses(t, "s", "invalid UTF-8 at byte 0", func() { CountChars("\xff") })
	refuses(t, "value", "invalid UTF-8 at byte 3", func() { EchoString("aé\xed\xa0\x80") })
	refuses(t, "times", "-1 is negative", func() { Repeat("", -1) })
	refuses(t, "sizes", "-2 is negative", func() { DoubleAll([]int{1, -2}) })
	refuses(t, "value", "negative", func() { EchoDuration(-time.Second) })
	refuses(t, "value", "negative", func() { EchoRange(Range{0, -1}) })
	refuses(t, "value", "negative", func() { EchoRanges([]Range{{}, {-1, 0}}) })
	refuses(t, "value", "nil", func() { EchoPointRef(nil) })
	for _, r := range []rune{-1, 0xd800, 0x110000} {
		refuses(t, "c", "not a valid char", func() { Upper(r) })
		refuses(t, "chars", "not a valid char", func() { CollectChars([]rune{'a', r}) })
	}
	refuses(t, "c", "1 is not a value", func() { Color(1).Next() })
	refuses(t, "value", "-2 is not a value", func() { EchoSign(-2) })
}

func TestForbiddenValuesAreRefusedAtAnyDepth(t *testing.T) {
	for reason, spoil := range map[string]func(*Everything){
		"UTF-8 at byte 1":     func(e *Everything) { e.Tree.Children = []Tree{{Next: &Tree{Label: "a\xff"}}} },
		"UTF-8 at byte 0":     func(e *Everything) { e.UserIDs = map[UserID]Tags{1: {"\x80"}} },
		"-1 is negative":      func(e *Everything) { e.Size = -1 },
		"-2 is negative":      func(e *Everything) { e.Ranges = []Range{{End: -2}} },
		"-3 is negative":      func(e *Everything) { e.Wait = -3 },
		"not a valid char":    func(e *Everything) { e.Letter = 0xdfff },
		"2 is not a value":    func(e *Everything) { e.ByColor = map[Color][]Sign{2: nil} },
		"0 is not a value":    func(e *Everything) { e.ByColor = map[Color][]Sign{ColorRed: {0}} },
		"nil":                 func(e *Everything) { e.OtherShape = ShapeGroup{F0: []Shape{nil}} },
		"variant structs, pa": func(e *Everything) { e.Shape = &ShapeEmpty{} },
		"cyclic":              func(e *Everything) { e.Tree.Next = &e.Tree },
	} {
		e := Everything{Shape: ShapeEmpty{}}
		EchoEverything(e)
		spoil(&e)
		refuses(t, "value", reason, func() { EchoEverything(e) })
	}
	refuses(t, "value", "more than 10000 deep", func() { EchoTree(Chain(10_001)) })
	refuses(t, "padded", "nil", func() { Bump(nil, new(uint64)) })
}

func TestAnErrorResultCarriesTheRefusal(t *testing.T) {
	_, err := ParseInt("1\xff")
	equal(t, err.Error(), "ParseInt: argument text: invalid UTF-8 at byte 1")
	isRefusal(t, err, "text", "UTF-8")

	words, log := []string{"a", "\xff"}, []byte{1}
	_, err = Shout(words, &log, false)
	isRefusal(t, err, "words", "UTF-8")
	equal(t, list(words[0], log), list("a", []byte{1}))
}

func TestAnOverlappingInputIsReadFirst(t *testing.T) {
	var x, want [32]byte
	for i := range x {
		x[i] = byte(i)
	}
	Invert(&want, &x)
	Invert(&x, &x)
	equal(t, x, want)

	for shift := range 6 {
		s := []uint32{0, 1, 2, 3, 4, 5, 6, 7, 8}
		ReverseInto(s[shift:shift+4], s[2:6])
		equal(t, s[shift:shift+4], []uint32{5, 4, 3, 2})
	}
}

func TestOverlappingOutputsAreRefused(t *testing.T) {
	s := []byte{1, 2, 3, 4}
	refuses(t, "b", "overlaps argument a", func() { Swap(s[:3], s[2:]) })
	Swap(s[:2], s[2:])
	Swap(s, s[1:1])
	equal(t, s, []byte{3, 4, 1, 2})

	var padded Padded
	refuses(t, "number", "overlaps argument padded", func() { Bump(&padded, &padded.F1) })
	refuses(t, "parts", "overlaps another part", func() { Scatter(nil, [][]byte{s[:2], s[3:], s[1:3]}, new(uint64), nil) })
}
