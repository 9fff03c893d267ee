//go:build linux

package network

import (
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"runtime/pprof"
	"strconv"
	"testing"
)

// Each server runs in a process of its own, so that all three meet the client on equal terms.
var servers = []struct {
	name    string
	command func() *exec.Cmd
}{
	{"native", func() *exec.Cmd {
		cargo := exec.Command("cargo", "run", "--quiet", "--locked", "--release", "--example=echo")
		cargo.Dir = "rust"
		return cargo
	}},
	{"rustgo", func() *exec.Cmd { return self("rustgo") }},
	{"go", func() *exec.Cmd { return self("go") }},
}

const serverVariable = "BENCH_SERVER"

func self(server string) *exec.Cmd {
	command := exec.Command(os.Args[0])
	command.Env = append(os.Environ(), serverVariable+"="+server)
	return command
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// TestMain plays a server if asked to: it prints its port, and its number of threads when its input ends.
func TestMain(m *testing.M) {
	switch os.Getenv(serverVariable) {
	case "":
		os.Exit(m.Run())
	case "rustgo":
		server := must(NewServer())
		defer server.Close()
		fmt.Println(server.Port())
	default:
		listener := must(net.Listen("tcp", "127.0.0.1:0"))
		go serveInGo(listener)
		fmt.Println(listener.Addr().(*net.TCPAddr).Port)
	}
	must(io.ReadAll(os.Stdin))
	fmt.Println(pprof.Lookup("threadcreate").Count())
}

func serveInGo(listener net.Listener) {
	for {
		conn := must(listener.Accept())
		go func() {
			defer conn.Close()
			// The wrappers keep io.CopyBuffer from using splice, which Tokio's server does not.
			_, _ = io.CopyBuffer(struct{ io.Writer }{conn}, struct{ io.Reader }{conn}, make([]byte, 64<<10))
		}()
	}
}

// start returns a way to connect to a new server, and one to end it that returns what it prints then.
func start(b *testing.B, command *exec.Cmd) (dial func() net.Conn, stop func() int) {
	input, output := must(command.StdinPipe()), must(command.StdoutPipe())
	command.Stderr = os.Stderr
	var port int
	if err := command.Start(); err != nil {
		b.Fatal(err)
	}
	must(fmt.Fscan(output, &port))
	b.Cleanup(func() {
		input.Close()
		_ = command.Wait()
	})
	dial = func() net.Conn {
		conn := must(net.Dial("tcp", "127.0.0.1:"+strconv.Itoa(port)))
		b.Cleanup(func() { conn.Close() })
		return conn
	}
	return dial, func() (printed int) {
		input.Close()
		must(fmt.Fscan(output, &printed))
		return printed
	}
}

func roundTrip(conn net.Conn, message []byte) {
	must(conn.Write(message))
	must(io.ReadFull(conn, message))
}

// BenchmarkRoundTrip times 64 bytes there and back.
func BenchmarkRoundTrip(b *testing.B) {
	for _, server := range servers {
		b.Run(server.name, func(b *testing.B) {
			dial, _ := start(b, server.command())
			conn, message := dial(), make([]byte, 64)
			roundTrip(conn, message)
			for b.Loop() {
				roundTrip(conn, message)
			}
		})
	}
}

// BenchmarkBulk times a mebibyte of an endless stream.
func BenchmarkBulk(b *testing.B) {
	for _, server := range servers {
		b.Run(server.name, func(b *testing.B) {
			dial, _ := start(b, server.command())
			conn, sent, received := dial(), make([]byte, 1<<20), make([]byte, 1<<20)
			go func() {
				for err := error(nil); err == nil; {
					_, err = conn.Write(sent)
				}
			}()
			for b.Loop() {
				must(io.ReadFull(conn, received))
			}
		})
	}
}

// BenchmarkIdleConnections reports the threads of a server with 10,000 connections that have each been used.
func BenchmarkIdleConnections(b *testing.B) {
	dial, stop := start(b, self("rustgo"))
	for range 10_000 {
		roundTrip(dial(), []byte{1})
	}
	b.ReportMetric(float64(stop()), "threads")
}
