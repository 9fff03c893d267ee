package types

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/big"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/rustgo/rustgo"
)

// power returns sign × 2^bits + offset.
func power(sign int64, bits uint, offset int64) *big.Int {
	n := new(big.Int).Lsh(big.NewInt(sign), bits)
	return n.Add(n, big.NewInt(offset))
}

func TestWideIntegers(t *testing.T) {
	for _, n := range []*big.Int{power(-1, 127, 0), power(1, 127, -1), big.NewInt(-1), {}} {
		equal(t, EchoI128(n).String(), n.String())
	}
	equal(t, EchoU128(power(1, 128, -1)), power(1, 128, -1))
	equal(t, EchoNonzeroI128(big.NewInt(-3)).Int64(), -3)
	refuses(t, "value", "nil", func() { EchoU128(nil) })
	refuses(t, "value", "negative", func() { EchoU128(big.NewInt(-1)) })
	refuses(t, "value", "range of u128", func() { EchoU128(power(1, 128, 0)) })
	for _, n := range []*big.Int{power(1, 127, 0), power(-1, 127, -1), power(-3, 127, 0)} {
		refuses(t, "value", "range of i128", func() { EchoI128(n) })
	}
	refuses(t, "value", "zero", func() { EchoNonzeroI128(new(big.Int)) })
}

func TestRustSeesTheSameRarerValues(t *testing.T) {
	numbers := struct{ F0, F1, F2 *big.Int }{power(1, 64, 1), big.NewInt(-258), nil}
	addresses := struct {
		F0 netip.Addr
		F1 netip.AddrPort
	}{netip.MustParseAddr("127.0.0.1"), netip.MustParseAddrPort("[::1%7]:80")}
	equal(t, ShowMore(numbers, addresses, struct{ Start, End int8 }{-1, 2}),
		"(18446744073709551617, -258, None) (127.0.0.1, [::1%7]:80) -1..2")

	queue := []byte{1, 2}
	Rotate(&queue)
	equal(t, list(queue, WrappedQueues()), list([]byte{0, 1, 2}, [][]byte{{1, 2, 3}}))
}

func TestAddressesThatRustCannotHold(t *testing.T) {
	refuses(t, "value", "zero address", func() { EchoIP(netip.Addr{}) })
	refuses(t, "value", "zero address", func() { EchoSocket(netip.AddrPort{}) })
	refuses(t, "value", "has a zone", func() { EchoIP(netip.MustParseAddr("::1%1")) })
	refuses(t, "value", "no number", func() { EchoSocket(netip.MustParseAddrPort("[::1%lo]:1")) })
}

func TestZeroIsRefusedHoweverItTravels(t *testing.T) {
	equal(t, list(EchoNonzero(3), EchoNonzeros([]int8{-1}), Batch), list(3, []int8{-1}, uint16(8)))
	equal(t, EchoNestedNonzero([]*uint32{nil, to[uint32](1)}), []*uint32{nil, to[uint32](1)})
	refuses(t, "value", "zero", func() { EchoNonzero(0) })
	refuses(t, "value", "negative", func() { EchoNonzero(-1) })
	refuses(t, "value", "zero", func() { EchoNonzeros([]int8{1, 0}) })
	refuses(t, "value", "[1]: zero", func() { EchoNestedNonzero([]*uint32{nil, new(uint32)}) })
}

func TestTimesAsKeys(t *testing.T) {
	now := time.Now().Truncate(time.Microsecond)
	elsewhere := now.In(time.FixedZone("", 3600))
	equal(t, EchoTimes(map[time.Time]uint8{elsewhere: 7})[now.Local().Round(0)], 7)
	refuses(t, "value", "another key is the same", func() { EchoTimes(map[time.Time]uint8{now: 1, elsewhere: 2}) })
}

func TestARefusalNamesItsPath(t *testing.T) {
	tree := Tree{Children: []Tree{{}, {Next: &Tree{Label: "\xff"}}}}
	equal(t, fmt.Sprint(recovered(func() { EchoTree(tree) })), "EchoTree: argument value: Children[1].Next.Label: invalid UTF-8 at byte 0")

	// A later argument adds nothing to it.
	shape, signs := ShapeGroup{F0: []Shape{nil}}, map[UserID]Sign{1: 0}
	equal(t, fmt.Sprint(recovered(func() { Show(Padded{}, shape, nil, signs, time.Time{}) })), "Show: argument b: F0[0]: nil where Rust needs a value")
	_, err := QuotePrice(func() ([]Price, []string, error) { return []Price{"1", ""}, []string{"\xff"}, nil })
	equal(t, err.Error(), "QuotePrice: argument ask: in its result: [1]: cannot parse integer from empty string")

	deep := Chain(1000)
	for link := &deep; link != nil; link = link.Next {
		if link.Next == nil {
			link.Label = "\xff"
		}
	}
	if text := fmt.Sprint(recovered(func() { EchoTree(deep) })); len(text) > 300 || !strings.Contains(text, "Next….Next") {
		t.Errorf("a long path is not cut: %s", text)
	}
}

func TestTypesThatTravelAsOthers(t *testing.T) {
	equal(t, list(EchoPrice("01.50"), EchoEven(4)), list(Price("1.50"), Even(4)))
	refuses(t, "value", "odd", func() { EchoEven(3) })
	refuses(t, "value", "UTF-8", func() { EchoPrice("\xff") })
	refuses(t, "value", `["a"][1]: invalid digit`, func() { EchoPrices(map[string][]Price{"a": {"1", "x"}}) })

	counter := NewCounter(1)
	isRefusal(t, Spend(counter, "x"), "price", "invalid digit")
	equal(t, counter.Get(), 1)
}

func TestMethodsFromTraits(t *testing.T) {
	equal(t, list(fmt.Sprint(Price("100")), Price("1.00").Equal("100"), Price("9").Compare("10")), list("$1.00", true, -1))

	versions := []Version{VersionNumbered{[]byte{2}}, VersionLatest{}, VersionNumbered{[]byte{1, 5}}}
	slices.SortFunc(versions, Version.Compare)
	equal(t, list(fmt.Sprint(versions), versions[1].Equal(versions[1]), versions[0].Equal(versions[1])), list("[latest v[1, 5] v[2]]", true, false))

	a, b := NewSentence().Word("a"), NewSentence().Word("b")
	equal(t, list(a.String(), a.Equal(a), a.Equal(b), b.Compare(a)), list("a", true, false, 1))
}

func TestAMethodCanReturnItsReceiver(t *testing.T) {
	s := NewSentence()
	none, err := s.Nonempty()
	equal(t, list(none == nil, err.Error()), list(true, "empty"))
	same, _ := s.Word("a").Word("b").Nonempty()
	equal(t, list(same == s, s.String()), list(true, "ab"))
	if p := recovered(func() { s.Inner() }).(*rustgo.Panic); !strings.Contains(p.Message, "its receiver") {
		t.Error(p)
	}

	price := Price("1")
	equal(t, list(price.Double().Double() == &price), list(true))
	equal(t, price, "0.04")
	link := Link{Next: []Link{{Marked: true}}}
	equal(t, list(link.Last().Marked, link.Next[0].Last() == &link.Next[0]), list(true, true))
}

// An eagerSeeker reports the end of its input along with the last bytes.
type eagerSeeker struct{ *strings.Reader }

func (s eagerSeeker) Read(p []byte) (int, error) {
	n, err := s.Reader.Read(p)
	if s.Len() == 0 {
		err = io.EOF
	}
	return n, err
}

func TestStreamsWithSeveralMethods(t *testing.T) {
	equal(t, list(FirstAndLast(eagerSeeker{strings.NewReader("hello")})), list([]byte("hello"), []byte("lo"), uint64(3), nil))
	if _, _, _, err := FirstAndLast(strings.NewReader("")); err == nil || !strings.Contains(err.Error(), "negative position") {
		t.Errorf("a seek before the start gave %v", err)
	}
	_, _, _, err := FirstAndLast(nil)
	isRefusal(t, err, "file", "nil")

	peer := bytes.NewBufferString("why")
	equal(t, list(AnswerLine(peer)), list(nil))
	equal(t, peer.String(), "why!")
	equal(t, list(ReadLines(iotest.OneByteReader(strings.NewReader("a\r\nbc")))), list([]string{"a", "bc"}, nil))
}

func TestIOErrorsHaveTheirKind(t *testing.T) {
	const missing = "no such file"
	for _, err := range []error{OpenFile(missing), LoadFile(missing)} {
		equal(t, list(errors.Is(err, fs.ErrNotExist), errors.Is(err, fs.ErrExist)), list(true, false))
	}
	err := CreateTwice("x")
	equal(t, list(errors.Is(err, fs.ErrExist), err.Error()), list(true, "cannot load x"))
}

// Go's == panics on a slice inside an interface, so such an error cannot be errors.Is's target.
func TestAnErrorThatGoCannotCompare(t *testing.T) {
	err := FailInLayers()
	passed := WrapInLayers(func() error { return err })
	var around LayeredAround
	equal(t, list(errors.As(passed, &around), errors.Is(passed, io.EOF)), list(true, false))
	equal[Layered](t, around.F0, LayeredKeys{[]string{"k"}})
}
