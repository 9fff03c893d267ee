package blake3

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"errors"
	"hash"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"testing"

	"github.com/rustgo/rustgo"
)

var (
	_ hash.Hash       = (*Hasher)(nil)
	_ io.StringWriter = (*Hasher)(nil)
	_ io.Reader       = (*Output)(nil)
	_ io.ReaderAt     = (*Output)(nil)
)

// input returns the bytes that the official vectors hash.
func input(length int) []byte {
	data := make([]byte, length)
	for i := range data {
		data[i] = byte(i % 251)
	}
	return data
}

// TestOfficialVectors reads test_vectors.json of BLAKE3-team/BLAKE3 from
// ../shared/testdata beside the repository.
func TestOfficialVectors(t *testing.T) {
	text, err := os.ReadFile("../../../shared/testdata/blake3_test_vectors.json")
	if errors.Is(err, fs.ErrNotExist) {
		t.Skip("blake3_test_vectors.json is not in ../shared/testdata")
	}
	var file struct {
		Key     string
		Context string `json:"context_string"`
		Cases   []struct {
			Length  int `json:"input_len"`
			Hash    string
			Keyed   string `json:"keyed_hash"`
			Derived string `json:"derive_key"`
		}
	}
	if err = errors.Join(err, json.Unmarshal(text, &file)); err != nil || len(file.Cases) == 0 {
		t.Fatalf("no vectors: %v", err)
	}
	key := [KeySize]byte([]byte(file.Key))
	for _, c := range file.Cases {
		data := input(c.Length)
		check := func(mode, want string, sum [Size]byte, h *Hasher) {
			h.Write(data)
			long := make([]byte, len(want)/2)
			h.XOF().Read(long)
			if hex.EncodeToString(long) != want || !bytes.HasPrefix(long, sum[:]) || h.Sum256() != sum {
				t.Errorf("%s of %d bytes: got %x, %x and %x; want %s", mode, c.Length, sum, h.Sum256(), long, want)
			}
		}
		check("hash", c.Hash, Sum256(data), New())
		check("keyed hash", c.Keyed, SumKeyed(&key, data), NewKeyed(&key))
		check("derived key", c.Derived, DeriveKey(file.Context, data), NewDeriveKey(file.Context))
	}
}

// Sum256 has its own path for one block.
func TestEveryShortLength(t *testing.T) {
	for length := range 2 * BlockSize {
		h := New()
		h.Write(input(length))
		if got, want := Sum256(input(length)), h.Sum256(); got != want {
			t.Errorf("%d bytes: got %x, want %x", length, got, want)
		}
	}
}

// Whole inputs take the widest SIMD code, and short pieces the narrowest.
func TestWritesOfAnySize(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	data := input(1<<20 + 1)[1:]
	h := New()
	for _, longest := range []int{100, 3000, 100_000} {
		h.Reset()
		for rest := data; len(rest) > 0; {
			piece := rest[:min(r.IntN(longest), len(rest))]
			if n, err := h.Write(piece); n != len(piece) || err != nil {
				t.Fatalf("wrote %d of %d bytes: %v", n, len(piece), err)
			}
			rest = rest[len(piece):]
		}
		if got, want := h.Sum256(), Sum256(data); got != want {
			t.Errorf("pieces below %d bytes: got %x, want %x", longest, got, want)
		}
	}
}

func TestSumCloneAndReset(t *testing.T) {
	key := [KeySize]byte{1}
	h := NewKeyed(&key)
	check := func(h *Hasher, written string) {
		t.Helper()
		want := SumKeyed(&key, []byte(written))
		if got := h.Sum([]byte("prefix")); string(got) != "prefix"+string(want[:]) {
			t.Errorf("after %q: got %x, want %x", written, got, want)
		}
	}
	h.WriteString("a\xff")
	check(h, "a\xff")
	clone := h.Clone()
	h.WriteString("b")
	check(h, "a\xffb")
	h.Reset()
	check(h, "")
	check(clone, "a\xff")
}

func TestOutputAtAnyOffset(t *testing.T) {
	whole := make([]byte, 10_000)
	New().XOF().Read(whole)
	output := New().XOF()
	for offset, length := 0, 0; offset+length <= len(whole); offset, length = offset+length, length+7 {
		at, next := make([]byte, length), make([]byte, length)
		_, errAt := output.ReadAt(at, int64(offset))
		_, errNext := output.Read(next)
		want := whole[offset:][:length]
		if err := errors.Join(errAt, errNext); err != nil || !bytes.Equal(at, want) || !bytes.Equal(next, want) {
			t.Fatalf("%d bytes at %d differ (%v)", length, offset, err)
		}
	}
	if _, err := output.ReadAt(whole, -1); err == nil {
		t.Error("a negative offset gave no error")
	}
}

func TestWriteAfterClose(t *testing.T) {
	h := New()
	h.Close()
	if _, err := h.Write([]byte("a")); !errors.Is(err, rustgo.ErrClosed) {
		t.Errorf("got %v", err)
	}
}

func TestHashingDoesNotAllocate(t *testing.T) {
	h := New()
	allocations := testing.AllocsPerRun(100, func() {
		var data [100]byte
		sum := Sum256(data[:])
		h.Write(sum[:])
		h.Sum(data[:0])
	})
	if allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}
