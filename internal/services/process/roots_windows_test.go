//go:build amd64 || arm64

package process

import (
	"bytes"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha1"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/asn1"
	"encoding/binary"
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

func root(uses ...x509.ExtKeyUsage) []byte {
	key := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	template := &x509.Certificate{
		SerialNumber: big.NewInt(1), Subject: pkix.Name{CommonName: "root"}, NotBefore: time.Now(), NotAfter: time.Now(),
		IsCA: true, BasicConstraintsValid: true, ExtKeyUsage: uses,
	}
	return must(x509.CreateCertificate(rand.Reader, template, template, key.Public(), key))
}

func TestOnlyRootsForServersAreOffered(t *testing.T) {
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

func TestRetiredRootsAreNotOffered(t *testing.T) {
	now := time.Now()
	at := func(offset time.Duration) []byte {
		return must(binary.Append(nil, binary.LittleEndian, syscall.NsecToFiletime(now.Add(offset).UnixNano())))
	}
	use := func(last int) []byte {
		return must(asn1.Marshal([]asn1.ObjectIdentifier{{1, 3, 6, 1, 5, 5, 7, 3, 4}, {1, 3, 6, 1, 5, 5, 7, 3, last}}))
	}
	past, future, servers, code := at(-time.Hour), at(time.Hour), use(1), use(3)
	for want, cases := range map[bool][]map[uintptr][]byte{
		false: {{}, {disabledAt: future}, {disabledUses: code}, {notBeforeAt: past, notBeforeUses: code}},
		true:  {{disabledAt: past}, {disabledUses: servers}, {notBeforeAt: past}, {notBeforeAt: past, notBeforeUses: servers}},
	} {
		for _, properties := range cases {
			if isRetired(func(id uintptr) []byte { return properties[id] }, now) != want {
				t.Errorf("with %v, want %v", properties, want)
			}
		}
	}
}

func TestPropertiesAreRead(t *testing.T) {
	der := root()
	c := must(syscall.CertCreateCertificateContext(syscall.X509_ASN_ENCODING, &der[0], uint32(len(der))))
	defer syscall.CertFreeCertificateContext(c)
	const digest = 3 // CERT_SHA1_HASH_PROP_ID
	if property, want := propertiesOf(c), sha1.Sum(der); !bytes.Equal(property(digest), want[:]) || property(disabledAt) != nil {
		t.Errorf("got %x and %x", property(digest), property(disabledAt))
	}
}
