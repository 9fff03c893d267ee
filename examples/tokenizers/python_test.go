package tokenizers

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"sync"
	"testing"
)

// A reference is what the Python package gave, as testdata/reference.py wrote it.
type reference struct {
	Texts, Decoded, DecodedPlain []string
	Encoded, Pairs, Fitted       []Encoding
	BareIDs                      [][]uint32
	VocabSize                    int
	Pad                          string
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%.200q:\n got %v\nwant %v", what, got, want)
	}
}

// inBytes converts an encoding's offsets from runes.
func inBytes(e Encoding, text string) Encoding {
	var starts []int
	for start := range text + " " {
		starts = append(starts, start)
	}
	e.Offsets = slices.Clone(e.Offsets)
	for i, o := range e.Offsets {
		e.Offsets[i] = Offset{starts[o.Start], starts[o.End]}
	}
	return e
}

func TestSameAsPython(t *testing.T) {
	models := os.Getenv("RUSTGO_MODELS")
	if models == "" {
		t.Skip(`the models come from scripts/setup: run . "$(LARGE=true scripts/setup)"`)
	}
	for _, name := range []string{"google-bert/bert-base-uncased", "openai-community/gpt2"} {
		t.Run(name, func(t *testing.T) {
			var want reference
			err := json.Unmarshal(must(os.ReadFile(filepath.Join(models, name, "reference.json"))), &want)
			if err != nil || len(want.Texts) == 0 || len(want.Pairs) == 0 || len(want.Fitted) == 0 {
				t.Fatalf("no reference: %v", err)
			}
			tokenizer := must(FromFile(filepath.Join(models, name, "tokenizer.json")))
			defer tokenizer.Close()
			equal(t, "VocabSize", tokenizer.VocabSize(), want.VocabSize)
			equal(t, "Vocab", len(tokenizer.Vocab()), want.VocabSize)

			var group sync.WaitGroup
			for _, check := range []func(*testing.T, *Tokenizer){want.checkSingles, want.checkBatches, want.checkPairs} {
				group.Add(1)
				go func() {
					defer group.Done()
					check(t, tokenizer)
				}()
			}
			group.Wait()
			want.checkFitted(t, tokenizer)
		})
	}
}

var runes = Options{RuneOffsets: true}

func (want *reference) checkSingles(t *testing.T, tokenizer *Tokenizer) {
	for i, text := range want.Texts {
		e := want.Encoded[i]
		equal(t, text, must(tokenizer.Encode(text, runes)), e)
		equal(t, text, must(tokenizer.Encode(text, Options{})), inBytes(e, text))
		equal(t, text, must(tokenizer.EncodeIDs(text, Options{OmitSpecial: true})), want.BareIDs[i])
		equal(t, text, must(tokenizer.Decode(e.IDs, false)), want.Decoded[i])
		equal(t, text, must(tokenizer.Decode(e.IDs, true)), want.DecodedPlain[i])
	}
}

func (want *reference) checkBatches(t *testing.T, tokenizer *Tokenizer) {
	byRunes := must(tokenizer.EncodeBatch(want.Texts, runes))
	byBytes := must(tokenizer.EncodeBatch(want.Texts, Options{}))
	bare := must(tokenizer.EncodeBatch(want.Texts, Options{OmitSpecial: true}))
	var sequences [][]uint32
	for i, text := range want.Texts {
		equal(t, text, byRunes[i], want.Encoded[i])
		equal(t, text, byBytes[i], inBytes(want.Encoded[i], text))
		equal(t, text, bare[i].IDs, want.BareIDs[i])
		sequences = append(sequences, want.Encoded[i].IDs)
	}
	equal(t, "DecodeBatch", must(tokenizer.DecodeBatch(sequences, true)), want.DecodedPlain)
}

func (want *reference) checkPairs(t *testing.T, tokenizer *Tokenizer) {
	for i, pair := range want.Pairs {
		equal(t, want.Texts[i], must(tokenizer.EncodePair(want.Texts[i], want.Texts[i+1], runes)), pair)
	}
}

func (want *reference) checkFitted(t *testing.T, tokenizer *Tokenizer) {
	equal(t, "SetTruncation", tokenizer.SetTruncation(&Truncation{MaxLength: 24, Stride: 4}), nil)
	equal(t, "SetPadding", tokenizer.SetPadding(&Padding{Token: want.Pad}), nil)
	equal(t, "fitted", must(tokenizer.EncodeBatch(want.Texts[:len(want.Fitted)], runes)), want.Fitted)
}
