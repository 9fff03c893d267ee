package web

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"os"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"
)

func newClient(t *testing.T) *Client { return closing(t, must(NewClient(trusted.root.Raw))) }

func requests(t *testing.T) {
	eachFlavour(t, func(t *testing.T, f flavour) {
		client, url := newClient(t), f.serve(t, echo)
		var all sync.WaitGroup
		for _, size := range []int{0, 1, 100, 16 << 10, 70_000, 1 << 20} {
			all.Add(1)
			go func() {
				defer all.Done()
				reply, err := client.Post(t.Context(), url, pattern(size))
				if err != nil || reply.Version != f.version || reply.Status != 200 || !bytes.Equal(reply.Body, pattern(size)) {
					t.Errorf("%d bytes gave %d, by %s with status %d: %v", size, len(reply.Body), reply.Version, reply.Status, err)
				}
			}()
		}
		all.Wait()
	})
}

func TestANameIsLookedUp(t *testing.T) {
	guard(t)
	// The port is ours on 127.0.0.1 alone, which is all that this client will try.
	url := strings.Replace(flavours[3].serve(t, echo), "127.0.0.1", "localhost", 1)
	if reply, err := newClient(t).Post(t.Context(), url, []byte("hello")); err != nil || string(reply.Body) != "hello" {
		t.Errorf("got %q and %v", reply.Body, err)
	}
}

func uploads(t *testing.T) {
	eachFlavour(t, func(t *testing.T, f flavour) {
		reply, err := newClient(t).Upload(t.Context(), f.serve(t, echo), pattern(251*40), 100, time.Hour)
		if err != nil || !bytes.Equal(reply.Body, pattern(251*40*100)) {
			t.Errorf("got %d bytes and %v", len(reply.Body), err)
		}
	})
}

// drip sends a byte for each that it is given, and says when its client has gone.
func drip(next <-chan byte, gone chan<- bool) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		for {
			select {
			case b := <-next:
				w.Write([]byte{b})
				w.(http.Flusher).Flush()
			case <-r.Context().Done():
				gone <- true
				return
			}
		}
	}
}

// No byte is sent before the last has arrived, so nothing may wait for the whole body.
func downloads(t *testing.T) {
	eachFlavour(t, func(t *testing.T, f flavour) {
		next, gone, want := make(chan byte, 1), make(chan bool, 1), byte(0)
		next <- want
		for piece, err := range newClient(t).Download(t.Context(), f.serve(t, drip(next, gone))) {
			if err != nil || !bytes.Equal(piece, []byte{want}) {
				t.Fatalf("piece %d is %v, with %v", want, piece, err)
			}
			if want++; want == 20 {
				break
			}
			next <- want
		}
		if want != 20 {
			t.Fatalf("the body ended after %d bytes", want)
		}
		<-gone
	})
}

// The context ends while Rust waits for the answer's head, and then for its body.
func cancels(t *testing.T) {
	eachFlavour(t, func(t *testing.T, f flavour) {
		for _, sendsHead := range []bool{false, true} {
			ctx, cancel := context.WithCancel(t.Context())
			gone := make(chan bool, 1)
			url := f.serve(t, func(w http.ResponseWriter, r *http.Request) {
				if sendsHead {
					w.(http.Flusher).Flush()
				}
				cancel()
				drip(nil, gone)(w, r)
			})
			if _, err := newClient(t).Post(ctx, url, nil); !errors.Is(err, context.Canceled) {
				t.Fatalf("got %v", err)
			}
			<-gone
		}
	})
}

// A request is dropped at each point at which it waits: connecting, the handshake, and each transfer.
func abandons(t *testing.T) {
	eachFlavour(t, func(t *testing.T, f flavour) {
		url, body := f.serve(t, echo), pattern(40_000)
		for waits, finished := uint32(0), false; !finished; waits++ {
			client := newClient(t)
			finished = must(client.Abandon(t.Context(), url, body, waits))
			if reply, err := client.Post(t.Context(), url, body); err != nil || !bytes.Equal(reply.Body, body) {
				t.Fatalf("after a drop at wait %d: %d bytes and %v", waits, len(reply.Body), err)
			}
			client.Close()
		}
	})
}

// reset is the error for a connection that its peer has reset. Wine 8 shows that as a plain end.
func reset(underWine string) string {
	if runtime.GOOS == "windows" && os.Getenv("WINEPREFIX") != "" {
		return underWine
	}
	return "Connection reset by peer (os error 104)"
}

const refused = "Connection refused (os error 111)"

func badServers(t *testing.T) {
	client := newClient(t)
	_, err := client.Post(t.Context(), "http://"+deafAddress(t), nil)
	wantError(t, err, refused)

	const short = "HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nshort"
	for _, c := range []struct {
		want   string
		answer func(*net.TCPConn)
	}{
		{reset(""), func(conn *net.TCPConn) { conn.SetLinger(0); conn.Close() }},
		{"connection closed before message completed", func(conn *net.TCPConn) { conn.CloseWrite() }},
		{"end of file before message length reached", func(conn *net.TCPConn) { io.WriteString(conn, short); conn.CloseWrite() }},
		{"invalid HTTP version", func(conn *net.TCPConn) { io.WriteString(conn, "SSH-2.0\r\n") }},
	} {
		_, err := client.Post(t.Context(), "http://"+listen(t, func(conn *net.TCPConn) {
			http.ReadRequest(bufio.NewReader(conn))
			c.answer(conn)
		}), nil)
		wantError(t, err, c.want)
	}
}

func aServerThatNeverReads(t *testing.T) {
	address := listen(t, func(*net.TCPConn) {})
	for _, scheme := range strings.Fields("http:// https://") {
		_, err := newClient(t).Upload(t.Context(), scheme+address, pattern(64<<10), 1<<30, 200*time.Millisecond)
		wantError(t, err, "timed out")
	}
}
