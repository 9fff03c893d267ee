package tokenizers

import (
	"errors"
	"io/fs"
	"os"
	"strings"
	"testing"

	"github.com/rustgo/rustgo"
)

func tiny() *Tokenizer { return must(FromBytes(must(os.ReadFile("testdata/tiny.json")))) }

func second[T any](_ T, err error) error { return err }

func TestVocabulary(t *testing.T) {
	tokenizer := tiny()
	for token, id := range tokenizer.Vocab() {
		gotID, okID := tokenizer.TokenToID(token)
		gotToken, okToken := tokenizer.IDToToken(id)
		equal(t, token, []any{gotID, okID, gotToken, okToken}, []any{id, true, token, true})
	}
	_, okID := tokenizer.TokenToID("lobster")
	_, okToken := tokenizer.IDToToken(1 << 31)
	equal(t, "unknown", []bool{okID, okToken}, []bool{false, false})
	equal(t, "unknown ID", must(tokenizer.Decode([]uint32{8, 1 << 31}, false)), "crab")
}

func TestFittingOnTheLeft(t *testing.T) {
	tokenizer := tiny()
	encode := func() []uint32 { return must(tokenizer.EncodeIDs("go like crab", Options{OmitSpecial: true})) }
	equal(t, "set", tokenizer.SetPadding(&Padding{Token: "[PAD]", Length: 5, Left: true}), nil)
	equal(t, "padded", encode(), []uint32{0, 0, 4, 7, 8})
	equal(t, "unset", tokenizer.SetPadding(nil), nil)
	equal(t, "set", tokenizer.SetTruncation(&Truncation{MaxLength: 3, Left: true}), nil)
	equal(t, "truncated", must(tokenizer.EncodeIDs("go like crab", Options{})), []uint32{2, 8, 3})
	equal(t, "unset", tokenizer.SetTruncation(nil), nil)
	equal(t, "as it was", must(tokenizer.EncodeIDs("go like crab", Options{})), []uint32{2, 4, 7, 8, 3})
}

func TestEmptyBatches(t *testing.T) {
	equal(t, "EncodeBatch", must(tiny().EncodeBatch(nil, Options{})), []Encoding{})
	equal(t, "DecodeBatch", must(tiny().DecodeBatch(nil, false)), []string{})
}

func TestErrors(t *testing.T) {
	tokenizer := tiny()
	for want, err := range map[string]error{
		"absent.json":           second(FromFile("testdata/absent.json")),
		"line 1 column 1":       second(FromBytes([]byte("{"))),
		"leaves no room":        tokenizer.SetTruncation(&Truncation{MaxLength: 1}),
		"not in the vocabulary": tokenizer.SetPadding(&Padding{Token: "<pad>"}),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if _, err := FromFile("testdata/absent.json"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v, want fs.ErrNotExist", err)
	}
	for _, err := range []error{
		second(tokenizer.Encode("\xff", Options{})),
		second(tokenizer.EncodeBatch([]string{"go", "\xff"}, Options{})),
		tokenizer.SetTruncation(&Truncation{MaxLength: -1}),
	} {
		if refusal := new(rustgo.ArgumentError); !errors.As(err, &refusal) {
			t.Errorf("got %v, want a refusal", err)
		}
	}
	tokenizer.Close()
	if err := second(tokenizer.Encode("go", Options{})); !errors.Is(err, rustgo.ErrClosed) {
		t.Errorf("after Close: %v", err)
	}
}
