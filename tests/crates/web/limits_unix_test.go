//go:build unix

package web

import (
	"bufio"
	"io"
	"net"
	"net/http"
	"os"
	"syscall"
	"testing"
	"time"

	"github.com/rustgo/rustgo/internal/foreigntest"
)

func TestRunningOutOfDescriptors(t *testing.T) {
	foreigntest.PassInChild(t, func() {
		if err := syscall.Setrlimit(syscall.RLIMIT_NOFILE, &syscall.Rlimit{Cur: 100, Max: 100}); err != nil {
			t.Fatal(err)
		}
		client := newClient(t)
		server, url, _ := flavours[0].hyper(t)
		var hogs []*os.File
		for hog, err := os.Open(os.DevNull); err == nil; hog, err = os.Open(os.DevNull) {
			hogs = append(hogs, hog)
		}
		_, err := client.Post(t.Context(), url, nil)
		wantError(t, err, "Too many open files (os error 24)")

		// The server's accept can hold the one free descriptor for a moment, as it fails.
		hogs[0].Close()
		conn, err := net.Dial("tcp", server.Address())
		for ; err != nil; conn, err = net.Dial("tcp", server.Address()) {
			wantError(t, err, "too many open files")
		}
		must(io.WriteString(conn, "GET / HTTP/1.1\r\nHost: localhost\r\n\r\n"))
		time.Sleep(50 * time.Millisecond) // for the server to try, though nothing depends on that
		for _, hog := range hogs {
			hog.Close()
		}
		must(http.ReadResponse(bufio.NewReader(conn), nil))
		must(client.Post(t.Context(), url, nil))
	})
}
