package features

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"math/big"
	"math/rand/v2"
	"net/netip"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rustgo/rustgo"
)

type object = map[string]any

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %#v, want %#v", got, want)
	}
}

func list(values ...any) []any { return values }

func recovered(f func()) (value any) {
	defer func() { value = recover() }()
	f()
	return nil
}

// refused checks that the last of results is a refusal whose text, after "argument ", starts with want.
func refused(t *testing.T, results []any, want string) {
	t.Helper()
	err, _ := results[len(results)-1].(error)
	var refusal *rustgo.ArgumentError
	if !errors.As(err, &refusal) || !strings.Contains(err.Error(), ": argument "+want) {
		t.Errorf("got %v, want a refusal of %s", err, want)
	}
}

func randomBytes(r *rand.Rand, size int) []byte {
	b := make([]byte, size)
	for i := range b {
		b[i] = byte(r.Uint32())
	}
	return b
}

func TestRandomForeignValuesComeBack(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	instant := func() time.Time { return time.Unix(r.Int64N(1<<38)-1<<37, r.Int64N(1e9)) }
	number := func() *big.Int { return new(big.Int).SetBytes(append(randomBytes(r, r.IntN(40)), 1)) }
	for range 200 {
		id, chunk := [16]byte(randomBytes(r, 16)), randomBytes(r, r.IntN(9))
		signed := new(big.Int).Mul(number(), big.NewInt(2*r.Int64N(2)-1))
		value := Foreign{map[[16]byte]struct{}{id: {}}, [][]byte{chunk}, signed, number(), instant(), instant()}
		equal(t, list(EchoForeign(value)), list(value, nil))
		equal(t, list(EchoUUIDs([][16]byte{id, {}})), list([][16]byte{id, {}}, nil))
		equal(t, list(EchoBytes(chunk)), list(chunk, nil))
	}
}

func TestForeignValuesKeepTheirMeaningAndRange(t *testing.T) {
	when := time.Unix(-1, 5e8)
	value := Foreign{map[[16]byte]struct{}{{1}: {}}, [][]byte{{'a'}}, big.NewInt(-256), new(big.Int), when, when}
	equal(t, ShowForeign(value), `Foreign { ids: {01000000-0000-0000-0000-000000000000}, chunks: [b"a"], signed: -256, `+
		`unsigned: 0, chrono: 1969-12-31T23:59:59.500Z, jiff: 1969-12-31T23:59:59.5Z }`)

	firstJiff, lastJiff, firstChrono, lastChrono := Limits()
	for beyond, ends := range map[time.Duration][2]time.Time{-1: {firstJiff, firstChrono}, 1: {lastJiff, lastChrono}} {
		value.Jiff, value.Chrono = ends[0], ends[1]
		back, err := EchoForeign(value)
		equal(t, list(back.Jiff, back.Chrono, err), list(ends[0], ends[1], nil))
		value.Jiff = ends[0].Add(beyond)
		refused(t, list(EchoForeign(value)), "value: Jiff: outside the range")
		value.Chrono = ends[1].Add(beyond)
		refused(t, list(EchoForeign(value)), "value: Chrono: outside the range")
	}
	value.Unsigned = big.NewInt(-1)
	refused(t, list(EchoForeign(value)), "value: Unsigned: negative")
}

// randomTree returns a value in the form in which one comes back.
func randomTree(r *rand.Rand, depth int) any {
	switch r.IntN(6 + 4*min(depth, 1)) {
	case 0:
		return nil
	case 1:
		return r.IntN(2) == 0
	case 2:
		return int64(r.Uint64()) >> r.IntN(64)
	case 3:
		return r.Uint64() | 1<<63
	case 4:
		return math.Ldexp(r.NormFloat64(), r.IntN(80)-10)
	case 5:
		return strings.Repeat("é", r.IntN(400)>>r.IntN(9))
	case 6, 7:
		values := []any{}
		for range r.IntN(5) {
			values = append(values, randomTree(r, depth-1))
		}
		return values
	}
	entries := object{}
	for i := range r.IntN(5) {
		entries[fmt.Sprint("k", i)] = randomTree(r, depth-1)
	}
	return entries
}

func TestRandomTreesComeBack(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		tree := randomTree(r, 4)
		equal(t, list(EchoJSON(tree)), list(tree, nil))
		equal(t, list(EchoObject(object{"a": tree})), list(object{"a": tree}, nil))
	}
}

type (
	inner struct {
		Shadowed, Tied, Promoted int
		Winner                   int `json:"Won"`
	}
	Other struct{ Tied, Won int }
	Unset struct{ Gone int }
	upper string
	outer struct {
		inner
		Other
		*Unset
		Shadowed string
		Renamed  uint8     `json:"name"`
		Skipped  int       `json:"-"`
		Empty    []int     `json:",omitempty"`
		Zero     time.Time `json:",omitzero"`
		Quoted   *int      `json:",string"`
		When     time.Time
		Keys     map[netip.Addr]upper
		Numbers  map[int8][2]byte
		Raw      json.RawMessage
		Nothing  []string
		Big      *big.Int
		Loose    any
		Pointed  upper
	}
)

func (u *upper) MarshalText() ([]byte, error) { return []byte(strings.ToUpper(string(*u))), nil }

func TestValuesAreReadAsJSONWouldReadThem(t *testing.T) {
	seven := 7
	full := outer{
		inner: inner{1, 2, 3, 4}, Other: Other{5, 6}, Shadowed: "s", Renamed: 8, Quoted: &seven, When: time.Unix(9, 0).UTC(),
		Keys: map[netip.Addr]upper{netip.IPv6Loopback(): "a"}, Numbers: map[int8][2]byte{-1: {1, 2}},
		Raw: []byte(`{"a": [1.5, 2]}`), Big: big.NewInt(-3), Loose: []any{json.Number("12"), float32(0.5)}, Pointed: "p",
	}
	for _, value := range []any{outer{}, full, &full, []*Unset{nil, {1}}} {
		text, err := json.Marshal(value)
		if err != nil {
			t.Fatal(err)
		}
		equal(t, list(JSONText(value)), list(EchoJSONText(string(text))))
	}
	equal(t, list(JSONText(list(uint64(math.MaxUint64), []byte{1}))), list("[18446744073709551615,[1]]", nil))
}

func TestWhatIsNoDataIsRefusedWithItsPath(t *testing.T) {
	cycle, pointer := object{}, new(any)
	cycle["self"], *pointer = cycle, pointer
	for want, value := range map[string]any{
		"users[1].name: invalid UTF-8": object{"users": list(nil, object{"name": "\xff"})},
		`["\xff"]: invalid UTF-8`:      object{"\xff": 1},
		"[0].C: a chan int is no data": []struct{ C chan int }{{}},
		"x: NaN is no JSON number":     map[string]float64{"x": math.NaN()},
		"self.self.self":               cycle,
		"cyclic":                       pointer,
		"a bool cannot be a key":       map[bool]int{true: 1},
		"an integer of more than 64":   new(big.Int).Lsh(big.NewInt(1), 64),
		`"0x1" is no number`:           json.Number("0x1"),
		"text: invalid UTF-8":          object{"text": marshaler(func() string { return "\xff" })},
		"invalid UTF-8 in the JSON":    json.RawMessage("\"\xff\""),
		"Quoted: invalid UTF-8":        quoted{"\xff"},
	} {
		refused(t, list(EchoJSON(value)), "value: "+want)
	}
}

type quoted struct {
	Quoted string `json:",string"`
}

type marshaler func() string

func (m marshaler) MarshalText() ([]byte, error) { return []byte(m()), nil }

func TestAMapThatShrinksWhileItIsReadIsRefused(t *testing.T) {
	shrinking := func() object {
		m := object{}
		m["a"] = marshaler(func() string { clear(m); return "" })
		m["b"] = m["a"]
		return m
	}
	refused(t, list(EchoJSON(list(shrinking()))), "value: [0]: the map changed")
	refused(t, list(EchoObject(shrinking())), "value: the map changed")
}

func TestSerdeNeedsOnlyTheTraitForItsWay(t *testing.T) {
	given := struct {
		F0 any
		F1 map[uint8][]any
	}{1, map[uint8][]any{0: {2}}}
	var got []any
	for told, err := range OneWayNested(given, slices.Values(list(3)), func(_ uint8, asked any) (any, error) {
		return 10 * asked.([]any)[1].(int64), nil
	}) {
		equal(t, err, nil)
		got = append(got, told[2])
	}
	equal(t, got, list(list("told", int64(10)), list("told", int64(20)), list("told", int64(30))))
}

func TestJSONTextInsideAResultIsItsValue(t *testing.T) {
	equal(t, list(RawJSON(`{"a": [1]}`)), list(list(object{"a": list(int64(1))}), nil))
}

func TestSerdeTypes(t *testing.T) {
	ranks := object{
		"-1": "Guest", "0": object{"Member": uint64(1 << 63)}, "1": object{"Pair": list("é", math.Inf(1))},
		"2": object{"Owner": object{"since": list(int64(2020), int64(1))}},
	}
	team := object{"users": list(object{"name": "a", "age": int64(3)}, object{"name": "b", "age": nil}), "ranks": ranks}
	equal(t, list(EchoTeam(team)), list(team, nil))

	loose := object{"users": list(object{"name": "a", "age": 3.0, "unknown": team}), "ranks": map[int]string(nil)}
	equal(t, list(EchoTeam(loose)), list(object{"users": list(object{"name": "a", "age": int64(3)}), "ranks": object{}}, nil))

	var bytes any = []byte{1}
	number, values, err := EchoNested(struct {
		F0 uint8
		F1 []*any
	}{5, []*any{nil, &bytes}})
	equal(t, list(number, values[0] == nil, *values[1], err), list(uint8(5), true, list(int64(1)), nil))

	var wide any = new(big.Int).Lsh(big.NewInt(1), 70)
	equal(t, list(OneWay("a", &wide)), list(list(list("a", int64(1<<38))), nil))
	wide = new(big.Int).Lsh(big.NewInt(1), 100)
	p := recovered(func() { _, _ = OneWay("a", &wide) }).(*rustgo.Panic)
	equal(t, p.Message, "a value cannot be given to Go: [1]: an integer of more than 64 bits")

	equal(t, list(SumLeniently(list(1, team, "x", list(list(9)), 2), []string{"end"})), list(uint32(3), []string{"end"}))
}

func TestAWrongShapeIsRefusedWithItsPath(t *testing.T) {
	users := func(user object) object { return object{"users": list(object{"name": "a"}, user)} }
	for want, value := range map[string]any{
		"users[1].name: invalid type: integer `1`":         users(object{"name": 1}),
		"users[1].age: invalid value: integer `256`":       users(object{"name": "", "age": 256}),
		"users[1].age: invalid type: floating point `0.5`": users(object{"name": "", "age": 0.5}),
		"users[1]: missing field `name`":                   users(object{}),
		"ranks.1: unknown variant `Host`":                  object{"users": nil, "ranks": object{"1": "Host"}},
		"ranks.1.Pair: 1 too many":                         object{"users": nil, "ranks": object{"1": object{"Pair": list("a", 1, 2)}}},
		"invalid type: string \"x\", expected struct Team": "x",
	} {
		refused(t, list(EchoTeam(value)), "value: "+want)
	}

	good, one := users(object{"name": "b"}), func() any { return 1 }
	roster := NewRoster().With(func() {}, good, func() {})
	refused(t, list(recovered(func() { roster.With(func() {}, 1, func() {}) })), "team: invalid type")
	equal(t, roster.Size(), 2)

	answer := func(value any) func() (any, error) { return func() (any, error) { return value, nil } }
	equal(t, list(AskTeam(answer(good), one)), list(3, nil))
	refused(t, list(AskTeam(answer(users(nil)), one)), "ask: in its result: users[1]: invalid type")
	refused(t, list(recovered(func() { _, _ = AskTeam(answer(good), func() any { return -1 }) })), "tell: in its result: invalid value")
}

// A recorder is a handler that keeps its records as text, and counts the questions that it is asked.
type recorder struct {
	slog.Handler
	level     slog.LevelVar
	lines     []string
	questions int
}

func record(t *testing.T) *recorder {
	r, before := &recorder{}, slog.Default()
	slog.SetDefault(slog.New(r))
	t.Cleanup(func() { slog.SetDefault(before) })
	return r
}

func (r *recorder) Enabled(_ context.Context, level slog.Level) bool {
	r.questions++
	return level >= r.level.Level()
}

func (r *recorder) Handle(_ context.Context, record slog.Record) error {
	line := fmt.Sprint(record.Level, " ", record.Message)
	for attr := range record.Attrs {
		line += fmt.Sprintf(" %s:%v", attr, attr.Value.Kind())
	}
	r.lines = append(r.lines, line)
	return nil
}

func TestLogsReachSlog(t *testing.T) {
	r := record(t)
	LogLevels()
	LogOnThread()
	equal(t, r.lines, []string{
		"WARN log warn target=app:String n=-1:Int64 on=true:Bool x=0.5:Float64 who=me:String",
		"ERROR tracing error target=app:String n=7:Uint64 on=false:Bool who=me:String list=[1]:String",
		"INFO elsewhere target=app:String",
	})
	for level, want := range map[slog.Level]int{-8: 5, slog.LevelDebug: 4, slog.LevelError: 1, 9: 0} {
		r.level.Set(level)
		r.lines = nil
		LogLevels()
		equal(t, len(r.lines), want)
	}
}

func TestADisabledRecordMakesNoCall(t *testing.T) {
	r := record(t)
	LogDebug(0)
	r.questions = 0
	LogDebug(1000)
	equal(t, r.questions, 2)
}
