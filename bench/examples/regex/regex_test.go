// Package regex measures examples/regex beside its peers.
package regex

import (
	"regexp"
	"strings"
	"testing"

	"github.com/rustgo/rustgo/bench/examples/corpus"
	"github.com/rustgo/rustgo/bench/examples/native"
	"github.com/rustgo/rustgo/examples/regex"
	re2 "github.com/wasilibs/go-re2"
)

var patterns = []struct{ name, pattern string }{
	{"literal", `Refraction`},
	{"anyCase", `(?i)prism`},
	{"alternatives", `violet|indigo|orange|yellow|crimson|scarlet|purple`},
	{"suffix", `[a-zA-Z]+ing\b`},
	{"words", `\w+`},
	{"longWords", `\b\w{12,}\b`},
	{"capitals", `\p{Lu}\p{Ll}+ \p{Lu}\p{Ll}+`},
	{"lines", `(?m)^func .*\{$`},
	{"url", `\w+://[^/ "\n]+[^ "\n]*`},
	{"ipv4", `(?:\d{1,3}\.){3}\d{1,3}`},
}

// inRust gives a pattern the meaning that it has in Go.
var inRust = strings.NewReplacer(`\w`, `(?-u:\w)`, `\d`, `(?-u:\d)`, `\b`, `(?-u:\b)`).Replace

func run(b *testing.B, name string, want int, search func() int) {
	b.Run(name, func(b *testing.B) {
		for b.Loop() {
			if got := search(); got != want {
				b.Fatalf("got %d, want %d", got, want)
			}
		}
	})
}

// The Go packages all count by FindAllIndex, as the peers have no other way.
func BenchmarkCount(b *testing.B) {
	text := corpus.Megabyte(b)
	for _, p := range patterns {
		b.Run(p.name, func(b *testing.B) {
			ours, standard, wasm := regex.MustCompile(p.pattern), regexp.MustCompile(p.pattern), re2.MustCompile(p.pattern)
			want := len(ours.FindAllIndex(text, -1))
			run(b, "regexp", want, func() int { return len(standard.FindAllIndex(text, -1)) })
			run(b, "re2", want, func() int { return len(wasm.FindAllIndex(text, -1)) })
			run(b, "rustgo", want, func() int { return len(ours.FindAllIndex(text, -1)) })
			run(b, "rustgoCount", want, func() int { return ours.Count(text) })
			b.Run("native", func(b *testing.B) { native.Run(b, want, text, "regex", "count", inRust(p.pattern)) })
		})
	}
}

const (
	sentence    = "The Prism was turning slowly about its Axis."
	linePattern = `"(GET|POST) /api/v\d+/\w+ HTTP/1\.[01]" 5\d\d`
	line        = `10.1.2.3 - ann "POST /api/v2/orders HTTP/1.1" 503 17`
)

func match(b *testing.B, pattern, text string) {
	standard := regexp.MustCompile(pattern)
	want := standard.MatchString(text)
	run := func(name string, matches func(string) bool) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if matches(text) != want {
					b.Fatal("wrong result")
				}
			}
		})
	}
	run("regexp", standard.MatchString)
	run("re2", re2.MustCompile(pattern).MatchString)
	run("rustgo", regex.MustCompile(pattern).MatchString)
	b.Run("native", func(b *testing.B) {
		native.Run(b, len(standard.FindAllString(text, 1)), []byte(text), "regex", "match", inRust(pattern))
	})
}

func BenchmarkSentence(b *testing.B) {
	for _, p := range patterns {
		b.Run(p.name, func(b *testing.B) { match(b, p.pattern, sentence) })
	}
}

// The pattern starts with a literal and spans the line, which is regexp at its best.
func BenchmarkLine(b *testing.B) { match(b, linePattern, line) }

func BenchmarkLineOnAllCores(b *testing.B) {
	run := func(name string, matches func(string) bool) {
		b.Run(name, func(b *testing.B) {
			b.RunParallel(func(pb *testing.PB) {
				for pb.Next() {
					matches(line)
				}
			})
		})
	}
	run("regexp", regexp.MustCompile(linePattern).MatchString)
	run("rustgo", regex.MustCompile(linePattern).MatchString)
}

func BenchmarkSubmatch(b *testing.B) {
	ours, standard := regex.MustCompile(linePattern), regexp.MustCompile(linePattern)
	run(b, "regexp", 2, func() int { return len(standard.FindStringSubmatch(line)) })
	run(b, "rustgo", 2, func() int { return len(ours.FindStringSubmatch(line)) })
}

func BenchmarkCompile(b *testing.B) {
	run(b, "regexp", 1, func() int { return regexp.MustCompile(linePattern).NumSubexp() })
	run(b, "rustgo", 1, func() int { return regex.MustCompile(linePattern).NumSubexp() })
}
