package web

import (
	"bytes"
	"crypto"
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha256"
	"crypto/sha512"
	"crypto/x509"
	"fmt"
	"testing"
)

func TestRingsDigestsAreGos(t *testing.T) {
	data := make([]byte, 1000)
	rand.Read(data)
	for length := range len(data) {
		short, long := Digests(data[:length])
		if [32]byte(short) != sha256.Sum256(data[:length]) || [64]byte(long) != sha512.Sum512(data[:length]) {
			t.Fatalf("the digests of %x differ", data[:length])
		}
	}
}

func TestRingsSignaturesAreGos(t *testing.T) {
	key, message := must(rsa.GenerateKey(rand.Reader, 2048)), []byte("message")
	digest := sha256.Sum256(message)
	want := must(rsa.SignPKCS1v15(nil, key, crypto.SHA256, digest[:]))
	if got, err := Sign(x509.MarshalPKCS1PrivateKey(key), message); !bytes.Equal(got, want) {
		t.Errorf("got %x, %v; want %x", got, err, want)
	}
}

func TestRingsKeyStreamIsOpenSSLs(t *testing.T) {
	// The digest of 2000 zeros after `openssl enc -chacha20`, with a key of zeros and a counter of 1.
	const want = "d8c0d55145dd8f1fb32c40035b9140d8c60981d17e869de2520a337092fa9e5f"
	whole := KeyStream(2000)
	if got := fmt.Sprintf("%x", sha256.Sum256(whole)); got != want {
		t.Fatalf("got %s, want %s", got, want)
	}
	// Short, middling and long inputs each have a routine of their own.
	for length := range len(whole) {
		if !bytes.Equal(KeyStream(length), whole[:length]) {
			t.Fatalf("%d bytes differ", length)
		}
	}
}
