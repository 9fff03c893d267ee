//go:build amd64 || arm64

package process

import (
	"bytes"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"math/big"
	"os"
	"slices"
	"syscall"
	"testing"
	"time"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// storeOf makes a store in memory, so that no test changes what the machine trusts.
func storeOf(t *testing.T, certificates ...[]byte) syscall.Handle {
	store := must(syscall.CertOpenStore(syscall.CERT_STORE_PROV_MEMORY, 0, 0, 0, 0))
	t.Cleanup(func() { syscall.CertCloseStore(store, 0) })
	for _, der := range certificates {
		c := must(syscall.CertCreateCertificateContext(syscall.X509_ASN_ENCODING, &der[0], uint32(len(der))))
		if err := syscall.CertAddCertificateContextToStore(store, c, syscall.CERT_STORE_ADD_ALWAYS, nil); err != nil {
			t.Fatal(err)
		}
		syscall.CertFreeCertificateContext(c)
	}
	return store
}

func TestOnlyRootsForServersAreOffered(t *testing.T) {
	root := func(uses ...x509.ExtKeyUsage) []byte {
		key := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
		template := &x509.Certificate{
			SerialNumber: big.NewInt(1), Subject: pkix.Name{CommonName: "root"}, NotBefore: time.Now(), NotAfter: time.Now(),
			IsCA: true, BasicConstraintsValid: true, ExtKeyUsage: uses,
		}
		return must(x509.CreateCertificate(rand.Reader, template, template, key.Public(), key))
	}
	general, both, banned := root(), root(x509.ExtKeyUsageCodeSigning, x509.ExtKeyUsageServerAuth), root()
	text := encodeRoots(storeOf(t, general, root(x509.ExtKeyUsageCodeSigning), both, banned), storeOf(t, banned))
	var got [][]byte
	for block, rest := pem.Decode(text); block != nil; block, rest = pem.Decode(rest) {
		got = append(got, block.Bytes)
	}
	has := func(der []byte) bool {
		return slices.ContainsFunc(got, func(other []byte) bool { return bytes.Equal(der, other) })
	}
	if len(got) != 2 || !has(general) || !has(both) {
		t.Errorf("got:\n%s", text)
	}
}

func TestTheFileOfRootsCannotBeChanged(t *testing.T) {
	path := rootsFile()
	if info, err := os.Stat(path); err != nil || info.Size() != int64(len(systemRoots())) {
		t.Fatalf("%s: %v, %v", path, info, err)
	}
	if os.WriteFile(path, nil, 0o600) == nil || os.Rename(path, path+".old") == nil {
		t.Error("it was changed")
	}
}
