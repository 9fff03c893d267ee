package edwards25519

import (
	"bytes"
	"crypto/ecdh"
	"crypto/ed25519"
	"math/rand/v2"
	"testing"

	filippo "filippo.io/edwards25519"
)

func random32(source *rand.ChaCha8) (b [32]byte) {
	source.Read(b[:])
	return b
}

func TestScalarBaseMultMatchesFilippo(t *testing.T) {
	source := rand.NewChaCha8([32]byte{1})
	for range 1000 {
		in := random32(source)
		scalar, err := filippo.NewScalar().SetUniformBytes(append(in[:], make([]byte, 32)...))
		if err != nil {
			t.Fatal(err)
		}
		want := new(filippo.Point).ScalarBaseMult(scalar).Bytes()
		var got [32]byte
		if ScalarBaseMult(&got, &in); !bytes.Equal(got[:], want) {
			t.Fatalf("ScalarBaseMult(%x) = %x, want %x", in, got, want)
		}
		if ScalarBaseMult(&in, &in); in != got {
			t.Fatalf("in place: got %x, want %x", in, got)
		}
	}
}

func TestVerifyMatchesGo(t *testing.T) {
	source := rand.NewChaCha8([32]byte{2})
	for size := range 200 {
		seed := random32(source)
		key := ed25519.NewKeyFromSeed(seed[:])
		public := (*[32]byte)(key.Public().(ed25519.PublicKey))
		message := make([]byte, size)
		source.Read(message)
		signature := ed25519.Sign(key, message)
		if !Verify(public, message, signature) {
			t.Fatalf("a good signature of %d bytes was rejected", size)
		}
		if signature[size%64] ^= 1; Verify(public, message, signature) {
			t.Fatalf("a damaged signature of %d bytes was accepted", size)
		}
	}
}

func TestX25519MatchesGo(t *testing.T) {
	source := rand.NewChaCha8([32]byte{3})
	for range 200 {
		scalar, point := random32(source), random32(source)
		private, _ := ecdh.X25519().NewPrivateKey(scalar[:])
		public, _ := ecdh.X25519().NewPublicKey(point[:])
		want, err := private.ECDH(public)
		if got, ok := X25519(&scalar, &point); !ok || err != nil || !bytes.Equal(got[:], want) {
			t.Fatalf("X25519(%x, %x) = %x, %v; want %x, %v", scalar, point, got, ok, want, err)
		}
	}
}
