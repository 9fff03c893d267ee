package edwards25519

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"testing"
)

type hexBytes []byte

func (h *hexBytes) UnmarshalText(text []byte) (err error) {
	*h, err = hex.AppendDecode(nil, text)
	return err
}

type vector struct {
	TcID                              int
	Result                            string
	Msg, Sig, Public, Private, Shared hexBytes
}

type group struct {
	PublicKey struct{ Pk hexBytes }
	Tests     []vector
}

// wycheproof reads a file of Project Wycheproof's vectors (C2SP/wycheproof,
// testvectors_v1) from ../shared/testdata beside the repository.
func wycheproof(t *testing.T, name string) []group {
	text, err := os.ReadFile("../../../shared/testdata/" + name)
	if errors.Is(err, fs.ErrNotExist) {
		t.Skipf("%s is not in ../shared/testdata", name)
	}
	var file struct{ TestGroups []group }
	if err = errors.Join(err, json.Unmarshal(text, &file)); err != nil || len(file.TestGroups) == 0 {
		t.Fatalf("no vectors in %s: %v", name, err)
	}
	return file.TestGroups
}

func TestWycheproofEd25519(t *testing.T) {
	for _, g := range wycheproof(t, "wycheproof_ed25519_test.json") {
		for _, v := range g.Tests {
			if got := Verify((*[32]byte)(g.PublicKey.Pk), v.Msg, v.Sig); got != (v.Result == "valid") {
				t.Errorf("vector %d is %s, but Verify returned %v", v.TcID, v.Result, got)
			}
		}
	}
}

func TestWycheproofX25519(t *testing.T) {
	for _, g := range wycheproof(t, "wycheproof_x25519_test.json") {
		for _, v := range g.Tests {
			got, ok := X25519((*[32]byte)(v.Private), (*[32]byte)(v.Public))
			if !bytes.Equal(got[:], v.Shared) || ok == (got == [32]byte{}) {
				t.Errorf("vector %d: got %x, %v; want %x", v.TcID, got, ok, v.Shared)
			}
		}
	}
}
