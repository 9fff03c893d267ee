// Package tokenizers measures examples/tokenizers beside native Rust and, with
// the build tag viacgo, beside itself through cgo.
package tokenizers

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rustgo/rustgo/bench/examples/corpus"
	"github.com/rustgo/rustgo/bench/examples/native"
	"github.com/rustgo/rustgo/examples/tokenizers"
)

// An encoder's functions return the number of tokens, which is 0 after an error.
type encoder struct {
	one   func(string) int
	batch func([]string) int
}

type binding struct {
	name string
	load func(path string) (encoder, error)
}

var bindings = []binding{{"rustgo", func(path string) (encoder, error) {
	t, err := tokenizers.FromFile(path)
	return encoder{
		one: func(text string) int {
			encoding, _ := t.Encode(text, tokenizers.Options{})
			return len(encoding.IDs)
		},
		batch: func(texts []string) (tokens int) {
			encodings, _ := t.EncodeBatch(texts, tokenizers.Options{})
			for i := range encodings {
				tokens += len(encodings[i].IDs)
			}
			return tokens
		},
	}, err
}}}

// compare runs work with each model and binding, and the native program in the given mode.
func compare(b *testing.B, mode, input string, work func(encoder) int) {
	for _, model := range []string{"google-bert/bert-base-uncased", "openai-community/gpt2"} {
		b.Run(filepath.Base(model), func(b *testing.B) {
			path := filepath.Join(os.Getenv("RUSTGO_MODELS"), model, "tokenizer.json")
			want := 0
			for _, binding := range bindings {
				e, err := binding.load(path)
				if err != nil {
					b.Fatalf(`%v: run . "$(LARGE=true scripts/setup)"`, err)
				}
				if want == 0 {
					want = work(e)
				}
				b.Run(binding.name, func(b *testing.B) {
					work(e)
					for b.Loop() {
						if got := work(e); got != want {
							b.Fatalf("%d tokens, want %d", got, want)
						}
					}
				})
			}
			b.Run("native", func(b *testing.B) { native.Run(b, want, []byte(input), "tokenizers", mode, path) })
		})
	}
}

func BenchmarkSentence(b *testing.B) {
	const sentence = "Lights which differ in Colour, differ also in Degrees of Refrangibility."
	compare(b, "one", sentence, func(e encoder) int { return e.one(sentence) })
}

func BenchmarkBatch(b *testing.B) {
	sentences := corpus.Sentences(b)
	compare(b, "batch", strings.Join(sentences, "\n"), func(e encoder) int { return e.batch(sentences) })
}
