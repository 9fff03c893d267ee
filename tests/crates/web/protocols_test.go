package web

import (
	"bufio"
	"bytes"
	"context"
	"crypto/sha1"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"testing"
	"time"
)

// echoFrames is a WebSocket server for messages of one frame. It sends each back, but for "bye"
// and "reset", which it obeys.
func echoFrames(conn *net.TCPConn) {
	input := bufio.NewReader(conn)
	request, err := http.ReadRequest(input)
	if err != nil {
		return
	}
	proof := sha1.Sum([]byte(request.Header.Get("Sec-WebSocket-Key") + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"))
	fmt.Fprintf(conn, "HTTP/1.1 101 Switching\r\nConnection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Accept: %s\r\n\r\n",
		base64.StdEncoding.EncodeToString(proof[:]))
	take := func(count int) []byte {
		taken := make([]byte, count)
		if err == nil {
			_, err = io.ReadFull(input, taken)
		}
		return taken
	}
	for {
		head := take(2)
		head[1] &^= 0x80 // a server does not mask
		size, longSize := int(head[1]), take(map[byte]int{126: 2, 127: 8}[head[1]])
		if len(longSize) > 0 {
			size = 0
			for _, b := range longSize {
				size = size<<8 | int(b)
			}
		}
		mask, message := take(4), take(size)
		for i := range message {
			message[i] ^= mask[i%4]
		}
		switch {
		case err != nil:
			return
		case string(message) == "bye":
			conn.Write([]byte{0x88, 0})
		case string(message) == "reset":
			conn.SetLinger(0)
			conn.Close()
		default:
			conn.Write(append(append(head, longSize...), message...))
		}
	}
}

func webSocket(t *testing.T) {
	ctx, url := t.Context(), "ws://"+listen(t, echoFrames)
	socket := closing(t, must(NewSocket(ctx, url)))
	for _, size := range []int{1, 300, 500_000} {
		// A receive that is cancelled loses nothing.
		brief, cancel := context.WithTimeout(ctx, time.Millisecond)
		if _, _, err := socket.Receive(brief); !errors.Is(err, context.DeadlineExceeded) {
			t.Fatalf("with nothing sent: %v", err)
		}
		cancel()
		sending := socket.Send(ctx, pattern(size))
		if got, _, err := socket.Receive(ctx); sending != nil || err != nil || !bytes.Equal(got, pattern(size)) {
			t.Fatalf("%d bytes gave %d: %v, %v", size, len(got), sending, err)
		}
	}
	socket.Send(ctx, []byte("bye"))
	if _, more, err := socket.Receive(ctx); more || err != nil {
		t.Errorf("after goodbye: %v, %v", more, err)
	}

	socket = closing(t, must(NewSocket(ctx, url)))
	socket.Send(ctx, []byte("reset"))
	_, _, err := socket.Receive(ctx)
	wantError(t, err, reset("reset"))
	_, err = NewSocket(ctx, "ws://"+deafAddress(t))
	wantError(t, err, refused)
}

// storeValues is a Redis server that knows SET and GET. It also obeys HANG and QUIT.
func storeValues(conn *net.TCPConn) {
	input, values := bufio.NewReader(conn), map[string]string{}
	for {
		var count, size int
		if _, err := fmt.Fscanf(input, "*%d\n", &count); err != nil {
			return
		}
		words := make([]string, count)
		for i := range words {
			fmt.Fscanf(input, "$%d\n", &size)
			word := make([]byte, size+len("\r\n"))
			io.ReadFull(input, word)
			words[i] = string(word[:size])
		}
		switch words[0] {
		case "GET":
			fmt.Fprintf(conn, "$%d\r\n%s\r\n", len(values[words[1]]), values[words[1]])
		case "HANG":
		case "QUIT":
			conn.CloseWrite()
		case "SET":
			values[words[1]] = words[2]
			fallthrough
		default:
			io.WriteString(conn, "+OK\r\n")
		}
	}
}

func redis(t *testing.T) {
	url := "redis://" + listen(t, storeValues)
	store := closing(t, must(NewStore(url)))
	for _, size := range []int{0, 300, 500_000} {
		if got, err := store.Swap("key", pattern(size)); err != nil || !bytes.Equal(got, pattern(size)) {
			t.Errorf("%d bytes gave %d: %v", size, len(got), err)
		}
	}
	_, err := store.Command("HANG", 20*time.Millisecond)
	wantError(t, err, "Resource temporarily unavailable (os error 11)")
	_, err = closing(t, must(NewStore(url))).Command("QUIT", time.Hour)
	wantError(t, err, "unexpected end of file")
	_, err = NewStore("redis://" + deafAddress(t))
	wantError(t, err, refused)
}
