package regex

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"reflect"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/rustgo/rustgo"
)

var patternCount = flag.Int("patterns", 1500, "compare this many random patterns with regexp")

var templates = []string{"", "-", "<$0>", "$2$1", "${1}x$1x", "$name|${name}", "$$1 $ ${ ${1 ${} $01 $99 $é $"}

// arguments returns the ways to call a method of this name and type on a text.
func arguments(name string, method reflect.Type, text string) (calls [][]any) {
	convert := func(s string) any { return reflect.ValueOf(s).Convert(method.In(0)).Interface() }
	switch {
	case method.NumIn() == 1:
		calls = append(calls, []any{convert(text)})
	case method.In(1).Kind() == reflect.Int:
		for _, n := range []int{-1, 0, 1, 2, 3} {
			calls = append(calls, []any{convert(text), n})
		}
	case name == "ReplaceAllFunc":
		calls = append(calls, []any{convert(text), func(b []byte) []byte { return bytes.Repeat(b, 2) }})
	case name == "ReplaceAllStringFunc":
		calls = append(calls, []any{text, func(s string) string { return "$1" + s }})
	default:
		for _, template := range templates {
			calls = append(calls, []any{convert(text), convert(template)})
		}
	}
	return calls
}

// searches names every method that searches a text, and that regexp has too.
var searches = func() (names []string) {
	kinds := regexp.MustCompile(`^(Match|Find|Replace|Split)`)
	for own, i := reflect.TypeFor[*Regexp](), 0; i < own.NumMethod(); i++ {
		if name := own.Method(i).Name; kinds.MatchString(name) {
			names = append(names, name)
		}
	}
	return names
}()

// compare requires the same results as regexp's, from the given methods.
func compare(t *testing.T, pattern string, methods []string, texts ...string) {
	t.Helper()
	peer := regexp.MustCompile(pattern)
	re, err := Compile(pattern)
	if err != nil {
		t.Fatal(err)
	}
	defer re.Close()
	if re.String() != pattern || re.NumSubexp() != peer.NumSubexp() ||
		!slices.Equal(re.SubexpNames(), peer.SubexpNames()) || re.SubexpIndex("name") != peer.SubexpIndex("name") {
		t.Errorf("%#q has groups %q, want %q", re, re.SubexpNames(), peer.SubexpNames())
	}
	for _, text := range texts {
		if want := len(peer.FindAllString(text, -1)); re.CountString(text) != want || re.Count([]byte(text)) != want {
			t.Errorf("%#q counts %d in %q, want %d", pattern, re.CountString(text), text, want)
			return
		}
		for _, name := range methods {
			ours, theirs := reflect.ValueOf(re).MethodByName(name), reflect.ValueOf(peer).MethodByName(name)
			for _, call := range arguments(name, ours.Type(), text) {
				var in []reflect.Value
				for _, argument := range call {
					in = append(in, reflect.ValueOf(argument))
				}
				got, want := ours.Call(in)[0].Interface(), theirs.Call(in)[0].Interface()
				if !reflect.DeepEqual(got, want) {
					t.Errorf("%#q.%s%q = %#v, want %#v", pattern, name, call, got, want)
					return
				}
			}
		}
	}
}

func TestEveryMethodOnChosenPatterns(t *testing.T) {
	if len(searches) != 25 {
		t.Errorf("comparing %d methods: %v", len(searches), searches)
	}
	for _, pattern := range []string{
		``, `a`, `a*`, `a*?`, `b*|c`, `^`, `$`, `(?m)^.*$`, `\b`, `\B`, `(?s).`, `(?U)a+`, `\w+`, `\W`, `\d`, `\s+`,
		`(?i)k|ß|σ`, `(?i)[^k]`, `\pL+`, `\P{Greek}`, `[[:upper:]]`, `\Q.*\E`, `[a&&b]`, `[+--]`, `[[a]`, `\101`,
		`a{,2}`, `a{2}`, `a{1,2}?`, `(a){0}(b)`, `(b)(a){0}`, `(a)|(b)`, `(?P<name>a)|(?P<name>b)`, `(?<1>b)(a)?`,
		`(a*)*`, `(a*)+`, `(|a)*`, `(|a)+`, `(a|ab)(c|bcd)`, `[^\x00-\x{10FFFF}]`, `[\x{D000}-\x{D900}]|\x{DC00}|b`,
		`# a`, `\<`, strings.Repeat("(", 400) + "a" + strings.Repeat(")", 400),
	} {
		compare(t, pattern, searches, "", "a", "abcd", "baaab a{,2}", "aé\n日本 ٣3\u00a0😀a\n", "K\u212aẞς.*&,[<# A")
	}
}

func pick(r *rand.Rand, choices ...string) string { return choices[r.IntN(len(choices))] }

func randomPattern(r *rand.Rand, depth int) string {
	if depth == 0 {
		return pick(r, "a", "a", "b", "b", "c", "ab", "é", "日", "K", " ", `\n`, ".", "[ab]", "[^a]", `\w`, `\W`,
			`\d`, `\s`, `\p{Han}`, "^", "$", `\b`, `\B`, "")
	}
	part := func() string { return randomPattern(r, r.IntN(depth)) }
	switch r.IntN(6) {
	case 0:
		return part() + "|" + part()
	case 1:
		return pick(r, "(", "(", "(?P<name>", "(?i:", "(?s:", "(?m:", "(?U:") + part() + ")"
	case 2:
		return pick(r, "(", "(?:") + part() + ")" + pick(r, "*", "+", "?", "{2}", "{0,2}", "{2,}") + pick(r, "", "", "?")
	default:
		return part() + part()
	}
}

func randomText(r *rand.Rand, length int) string {
	var text strings.Builder
	for range length {
		text.WriteString(pick(r, "a", "a", "a", "b", "b", "c", "A", "k", "é", "É", "日", "😀", "7", "_", " ", "\n"))
	}
	return text.String()
}

func TestSeededPatterns(t *testing.T) {
	count := *patternCount
	if testing.Short() {
		count /= 10
	}
	for seed := range uint64(count) {
		r := rand.New(rand.NewPCG(seed, 0))
		methods := []string{"MatchString", "FindAllStringSubmatchIndex", pick(r, searches...)}
		compare(t, randomPattern(r, 6), methods, randomText(r, r.IntN(4)), randomText(r, 12), randomText(r, 100))
	}
}

func TestLongText(t *testing.T) {
	text := randomText(rand.New(rand.NewPCG(1, 2)), 100_000)
	for _, pattern := range []string{`abc`, `(?i)é(k|7)+`, `\b(\w+) (\w+)\b`, `(?m)^a.*日$`} {
		compare(t, pattern, []string{"FindAllSubmatchIndex", "Split"}, text)
	}
}

func TestExpand(t *testing.T) {
	const pattern, text = `(?P<name>a)(x)?(b)`, "cab"
	re, peer := MustCompile(pattern), regexp.MustCompile(pattern)
	for _, template := range templates {
		for _, match := range [][]int{re.FindStringSubmatchIndex(text), re.FindStringIndex(text), nil} {
			got := re.Expand([]byte(">"), []byte(template), []byte(text), match)
			if want := peer.ExpandString([]byte(">"), template, text, match); !bytes.Equal(got, want) {
				t.Errorf("%q with %v gives %q, want %q", template, match, got, want)
			}
		}
	}
}

func TestInvalidUTF8(t *testing.T) {
	const text = "a\xffb\xe6\x97 \x80é\x80\xf0\x9f"
	for _, pattern := range []string{``, `\w`, `\b`, `\B`, `é*`} {
		compare(t, pattern, searches, text)
	}
	// Here the packages differ: regexp finds the whole text.
	if got, want := MustCompile(`.+`).FindAllString(text, -1), []string{"a", "b", " ", "é"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestBadPatterns(t *testing.T) {
	for _, pattern := range []string{`(`, `a**`, `\p{Nope}`, `a{1001}`, `(?=a)`, "\xff"} {
		_, err := Compile(pattern)
		_, want := regexp.Compile(pattern)
		if mistake := new(syntax.Error); !errors.As(err, &mistake) || err.Error() != want.Error() {
			t.Errorf("%q: got %v, want %v", pattern, err, want)
		}
	}
	if _, err := Compile(strings.Repeat(`\pL{1000}`, 20)); err == nil || !strings.Contains(err.Error(), "size limit") {
		t.Errorf("a huge pattern gave %v", err)
	}
}

func TestSharedByGoroutines(t *testing.T) {
	re := MustCompile(`(\w+)=(\d+)`)
	var group sync.WaitGroup
	for id := range 16 {
		group.Add(1)
		go func() {
			defer group.Done()
			for i := range 500 {
				text, want := fmt.Sprintf("é g%d=%d.", id, i), fmt.Sprintf("é %d:g%d.", i, id)
				if got := re.ReplaceAllString(text, "$2:$1"); got != want {
					t.Errorf("got %q, want %q", got, want)
					return
				}
			}
		}()
	}
	group.Wait()
}

func TestSearchesThatDoNotAllocate(t *testing.T) {
	re := MustCompile(`b+`)
	allocations := testing.AllocsPerRun(100, func() {
		text := [...]byte{'a', 'b', 'b', 'c'}
		if !re.Match(text[:]) || len(re.Find(text[:])) != 2 || re.Count(text[:]) != 1 {
			t.Error("wrong result")
		}
	})
	if allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}

func TestSearchAfterClose(t *testing.T) {
	re := MustCompile(`a`)
	re.Close()
	defer func() {
		if err, _ := recover().(error); !errors.Is(err, rustgo.ErrClosed) {
			t.Errorf("recovered %v", err)
		}
	}()
	re.MatchString("a")
}
