package web

import (
	"bufio"
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"io"
	"net"
	"net/http"
	"os"
	"sync"
	"testing"
	"time"
)

// hyper starts Rust's server, and returns it with its URL and a client of Go's, which has no proxy.
func (f flavour) hyper(t *testing.T) (*Server, string, *http.Client) {
	var certificate, key []byte
	scheme := "http://"
	if f.tls != 0 {
		certificate, key, scheme = trusted.server.Certificate[0], must(x509.MarshalPKCS8PrivateKey(trusted.server.PrivateKey)), "https://"
	}
	server := closing(t, must(NewServer(t.Context(), certificate, key)))
	transport := &http.Transport{TLSClientConfig: &tls.Config{RootCAs: trusted.pool, MaxVersion: f.tls}, ForceAttemptHTTP2: f.version == "HTTP/2.0"}
	t.Cleanup(transport.CloseIdleConnections)
	return server, scheme + server.Address(), &http.Client{Transport: transport}
}

func (f flavour) wantEcho(t *testing.T, client *http.Client, url string, size int) {
	response, err := client.Post(url, "", bytes.NewReader(pattern(size)))
	if err != nil {
		t.Error(err)
		return
	}
	defer response.Body.Close()
	if body, err := io.ReadAll(response.Body); err != nil || response.Proto != f.version || !bytes.Equal(body, pattern(size)) {
		t.Errorf("%d bytes gave %d, by %s: %v", size, len(body), response.Proto, err)
	}
}

func hyperServes(t *testing.T) {
	eachFlavour(t, func(t *testing.T, f flavour) {
		_, url, client := f.hyper(t)
		var all sync.WaitGroup
		for _, size := range []int{0, 1, 100, 16 << 10, 70_000, 2 << 20} {
			all.Add(1)
			go func() {
				defer all.Done()
				f.wantEcho(t, client, url, size)
			}()
		}
		all.Wait()
	})
}

// Each byte comes back before the next is sent. Then the server closes while Go reads.
func hyperStreams(t *testing.T) {
	eachFlavour(t, func(t *testing.T, f flavour) {
		server, url, client := f.hyper(t)
		body, sender := io.Pipe()
		defer sender.Close()
		go sender.Write([]byte{0})
		response := must(client.Post(url, "", body))
		defer response.Body.Close()
		for want := range byte(20) {
			got := []byte{99}
			if _, err := io.ReadFull(response.Body, got); err != nil || got[0] != want {
				t.Fatalf("byte %d is %d, with %v", want, got[0], err)
			}
			must(sender.Write([]byte{want + 1}))
		}
		go server.Close()
		if _, err := io.ReadAll(response.Body); err == nil {
			t.Error("the body had a proper end")
		}
	})
}

func hyperOutlivesBadClients(t *testing.T) {
	f := flavours[0]
	server, url, client := f.hyper(t)
	begin := func(length string) *net.TCPConn {
		conn := closing(t, must(net.Dial("tcp", server.Address())).(*net.TCPConn))
		must(io.WriteString(conn, "POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: "+length+"\r\n\r\nab"))
		return conn
	}
	resetting := begin("9")
	resetting.SetLinger(0)
	resetting.Close()

	halfClosing := begin("9")
	response := must(http.ReadResponse(bufio.NewReader(halfClosing), nil))
	halfClosing.CloseWrite()
	if body, err := io.ReadAll(response.Body); err == nil {
		t.Errorf("half a request got the whole answer %q", body)
	}

	// This one never reads, so the server must in turn stop reading from it.
	deaf, piece := begin("999999999999"), pattern(64<<10)
	for sent := 0; ; sent += len(piece) {
		deaf.SetWriteDeadline(time.Now().Add(50 * time.Millisecond))
		if _, err := deaf.Write(piece); errors.Is(err, os.ErrDeadlineExceeded) {
			break
		} else if err != nil || sent > 1<<30 {
			t.Fatalf("after %d bytes: %v", sent, err)
		}
	}
	f.wantEcho(t, client, url, 1000)
}
