package web

import (
	"crypto/x509"
	"encoding/pem"
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

func strangers(t *testing.T) {
	_, err := closing(t, must(NewClient(stranger.root.Raw))).Post(t.Context(), flavours[3].serve(t, echo), nil)
	wantError(t, err, "UnknownIssuer")
}

// goVerifier checks chains as Go's own clients do. With no roots it uses the system's.
type goVerifier struct{ roots *x509.CertPool }

func (v goVerifier) Verify(name string, chain [][]byte) error {
	var server *x509.Certificate
	others := x509.NewCertPool()
	for i, der := range chain {
		certificate, err := x509.ParseCertificate(der)
		if err != nil {
			return err
		}
		if others.AddCert(certificate); i == 0 {
			server = certificate
		}
	}
	_, err := server.Verify(x509.VerifyOptions{DNSName: name, Roots: v.roots, Intermediates: others})
	return err
}

func goVerifies(t *testing.T) {
	for _, f := range flavours[1:3] {
		post := func(roots *x509.CertPool) error {
			_, err := closing(t, must(ClientWithVerifier(goVerifier{roots}))).Post(t.Context(), f.serve(t, echo), nil)
			return err
		}
		if err := post(trusted.pool); err != nil {
			t.Error(err)
		}
		wantError(t, post(stranger.pool), "x509: certificate signed by unknown authority")
	}
}

func TestTheEnvironmentCanNameTheRoots(t *testing.T) {
	guard(t)
	file := must(os.CreateTemp("", "roots"))
	defer os.Remove(file.Name())
	pem.Encode(file, &pem.Block{Type: "CERTIFICATE", Bytes: trusted.root.Raw})
	file.Close()
	t.Setenv("SSL_CERT_FILE", filepath.ToSlash(file.Name()))
	if _, err := closing(t, must(ClientWithSystemRoots())).Post(t.Context(), flavours[3].serve(t, echo), nil); err != nil {
		t.Error(err)
	}
}

func TestTheSystemsRootsAreFound(t *testing.T) {
	guard(t)
	for _, name := range []string{"SSL_CERT_FILE", "SSL_CERT_DIR"} {
		t.Setenv(name, "")
		os.Unsetenv(name)
	}
	roots, known := SystemRoots(), 0
	for _, der := range roots {
		// Go refuses a few old roots.
		if root, err := x509.ParseCertificate(der); err == nil && root.CheckSignatureFrom(root) == nil {
			known++
		}
	}
	// A bare container has none, for Go either.
	if runtime.GOOS == "linux" && must(x509.SystemCertPool()).Equal(x509.NewCertPool()) && len(roots) == 0 {
		return
	}
	if known == 0 {
		t.Fatalf("of %d roots, none is well formed", len(roots))
	}
	_, err := closing(t, must(ClientWithSystemRoots())).Post(t.Context(), flavours[3].serve(t, echo), nil)
	wantError(t, err, "UnknownIssuer")
}
