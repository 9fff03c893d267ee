package web

import (
	"bytes"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"io"
	"log"
	"math/big"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// An authority is a root, and the certificate that it has given to this machine.
type authority struct {
	root   *x509.Certificate
	pool   *x509.CertPool
	server tls.Certificate
}

func newAuthority(name string) authority {
	issue := func(template, parent *x509.Certificate, signer *ecdsa.PrivateKey) (*x509.Certificate, *ecdsa.PrivateKey) {
		key := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
		if parent == nil {
			parent, signer = template, key
		}
		template.SerialNumber, template.NotBefore, template.NotAfter = big.NewInt(1), time.Now().Add(-time.Hour), time.Now().Add(24*time.Hour)
		return must(x509.ParseCertificate(must(x509.CreateCertificate(rand.Reader, template, parent, key.Public(), signer)))), key
	}
	root, rootKey := issue(&x509.Certificate{Subject: pkix.Name{CommonName: name}, IsCA: true, BasicConstraintsValid: true}, nil, nil)
	leaf, key := issue(&x509.Certificate{DNSNames: []string{"localhost"}, IPAddresses: []net.IP{{127, 0, 0, 1}}}, root, rootKey)
	pool := x509.NewCertPool()
	pool.AddCert(root)
	return authority{root, pool, tls.Certificate{Certificate: [][]byte{leaf.Raw}, PrivateKey: key}}
}

var trusted, stranger = newAuthority("trusted"), newAuthority("stranger")

// A flavour is one way to speak HTTP.
type flavour struct {
	name, version string
	tls           uint16
}

var flavours = []flavour{
	{"plain", "HTTP/1.1", 0},
	{"TLS 1.2", "HTTP/1.1", tls.VersionTLS12},
	{"TLS 1.3", "HTTP/1.1", tls.VersionTLS13},
	{"h2", "HTTP/2.0", tls.VersionTLS13},
}

func eachFlavour(t *testing.T, test func(*testing.T, flavour)) {
	for _, f := range flavours {
		t.Run(f.name, func(t *testing.T) { test(t, f) })
	}
}

// serve starts a server of Go's, and returns its URL.
func (f flavour) serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewUnstartedServer(handler)
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	if f.tls == 0 {
		server.Start()
	} else {
		server.TLS = &tls.Config{Certificates: []tls.Certificate{trusted.server}, MaxVersion: f.tls}
		server.EnableHTTP2 = f.version == "HTTP/2.0"
		server.StartTLS()
	}
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	return server.URL
}

func echo(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	w.Write(body)
}

// listen starts a server that gives each connection to a function. The connection then stays open
// until the test ends.
func listen(t *testing.T, converse func(*net.TCPConn)) (address string) {
	listener := must(net.ListenTCP("tcp", &net.TCPAddr{IP: net.IP{127, 0, 0, 1}}))
	var all sync.WaitGroup
	all.Add(1)
	go func() {
		defer all.Done()
		for {
			conn, err := listener.AcceptTCP()
			if err != nil {
				return
			}
			defer conn.Close()
			all.Add(1)
			go func() {
				defer all.Done()
				converse(conn)
			}()
		}
	}()
	t.Cleanup(func() {
		listener.Close()
		all.Wait()
	})
	return listener.Addr().String()
}

// deafAddress is one that nobody else can take, and at which nobody listens.
func deafAddress(t *testing.T) string {
	dialer := net.Dialer{LocalAddr: &net.TCPAddr{IP: net.IP{127, 0, 0, 1}}}
	conn := must(dialer.Dial("tcp", listen(t, func(*net.TCPConn) {})))
	t.Cleanup(func() { conn.Close() })
	return conn.LocalAddr().String()
}

// pattern returns bytes that show a gap or a repeat.
func pattern(size int) []byte {
	var period [251]byte
	for i := range period {
		period[i] = byte(i)
	}
	return bytes.Repeat(period[:], size/len(period)+1)[:size]
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got the error %v, want %q", err, want)
	}
}

// closing closes an object when the test ends.
func closing[T io.Closer](t *testing.T, object T) T {
	t.Cleanup(func() { object.Close() })
	return object
}
