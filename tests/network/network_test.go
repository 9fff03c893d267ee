package network

import (
	"context"
	"encoding/binary"
	"io"
	"net"
	"os"
	"runtime"
	"runtime/pprof"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rustgo/rustgo/internal/foreigntest"
	"github.com/rustgo/rustgo/internal/services/poll"
)

// deadline stops the program, with every goroutine's stack, if the test hangs.
func deadline(t *testing.T) {
	timer := time.AfterFunc(100*time.Second, func() {
		_ = pprof.Lookup("goroutine").WriteTo(os.Stderr, 1)
		panic(t.Name() + " hangs")
	})
	t.Cleanup(func() { timer.Stop() })
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// TestMain makes what lasts for good: Go's poller, and the pair of sockets that Tokio keeps for signals.
func TestMain(m *testing.M) {
	Check("drivers::cancelled_reads", "")
	os.Exit(m.Run())
}

// applies reports whether a check can hold on this system.
func applies(name string) bool {
	switch {
	case name == "polling::linux_edges_are_exact":
		return poll.CanDelegate()
	case strings.Contains(name, "::linux_"):
		return runtime.GOOS == "linux"
	case strings.Contains(name, "::unix_"):
		return runtime.GOOS != "windows"
	case strings.Contains(name, "::reset"), name == "datagrams::unreachable":
		// Wine 8 gives these errors only to a receive that is already blocked in it.
		return runtime.GOOS != "windows" || os.Getenv("WINEPREFIX") == ""
	}
	return true
}

func inTurn(*testing.T) {}

// runChecks runs each whose name has the prefix in a subtest, which begins with prepare.
func runChecks(t *testing.T, prefix string, prepare func(*testing.T)) {
	for _, name := range Checks() {
		if !applies(name) || !strings.HasPrefix(name, prefix) {
			continue
		}
		t.Run(strings.ReplaceAll(name, "::", "."), func(t *testing.T) {
			prepare(t)
			deadline(t)
			// The path of t.TempDir can be too long for a socket.
			directory := must(os.MkdirTemp("", "rustgo"))
			defer func() {
				if failure := recover(); failure != nil {
					t.Errorf("%+v", failure)
				}
				for _, entry := range must(os.ReadDir(directory)) {
					os.Remove(directory + "/" + entry.Name())
				}
				os.Remove(directory)
			}()
			Check(name, directory)
		})
	}
}

// Every socket is closed by the end, and so must be all that watched it.
func TestChecks(t *testing.T) {
	before := runtime.NumGoroutine()
	runChecks(t, "", inTurn)
	deadline(t)
	for runtime.NumGoroutine() > before {
		time.Sleep(time.Millisecond)
	}
}

func TestChecksOnOneProcessor(t *testing.T) {
	foreigntest.PassInChild(t, func() { runChecks(t, "", inTurn) }, "GOMAXPROCS=1")
}

func crowdSize() string {
	// A connection takes two descriptors, and some systems allow a process only 4,096.
	if testing.Short() {
		return "CROWD=200"
	}
	return "CROWD=2000"
}

func checkThreads(t *testing.T) {
	if threads := pprof.Lookup("threadcreate").Count(); threads > 50 {
		t.Errorf("there are %d threads", threads)
	}
}

func TestIdleClientsOfTokioTakeFewThreads(t *testing.T) {
	foreigntest.PassInChild(t, func() {
		server := must(NewServer())
		clients := make([]net.Conn, must(strconv.Atoi(os.Getenv("CROWD"))))
		echo := func(i int) {
			sent, received := strconv.Itoa(100_000+i), make([]byte, 6)
			must(io.WriteString(clients[i], sent))
			if must(io.ReadFull(clients[i], received)); string(received) != sent {
				t.Fatalf("sent %s, and got %s", sent, received)
			}
		}
		for i := range clients {
			clients[i] = must(net.Dial("tcp", server.Address()))
			echo(i)
		}
		for i := range slices.Backward(clients) {
			echo(i)
		}
		checkThreads(t)
		// A goroutine between a socket and Tokio's worker would cost each message the wake of a thread.
		if count := runtime.NumGoroutine(); poll.CanDelegate() && count > 50 {
			t.Errorf("there are %d goroutines", count)
		}
		// Dropping the runtime closes its sockets.
		server.Close()
		for _, client := range clients {
			if _, err := client.Read(make([]byte, 1)); err != io.EOF {
				t.Fatalf("after the server's end, a read gave %v", err)
			}
		}
	}, "GOMAXPROCS=2", crowdSize())
}

// Each reads into its goroutine's stack, which the collector would like to move.
func TestBlockedReadersTakeFewThreads(t *testing.T) {
	foreigntest.PassInChild(t, func() {
		foreigntest.Disturb(t)
		listener := must(net.Listen("tcp", "127.0.0.1:0"))
		served := make([]net.Conn, must(strconv.Atoi(os.Getenv("CROWD"))))
		var clients sync.WaitGroup
		for i := range served {
			clients.Add(1)
			go func() {
				defer clients.Done()
				var bytes [4]byte
				if err := Exchange(listener.Addr().String(), bytes[:]); err != nil || binary.LittleEndian.Uint32(bytes[:]) != uint32(i) {
					t.Errorf("client %d got %v and %v", i, bytes, err)
				}
			}()
			served[i] = must(listener.Accept())
			must(io.ReadFull(served[i], make([]byte, 4)))
		}
		checkThreads(t)
		for i, conn := range served {
			must(conn.Write(binary.LittleEndian.AppendUint32(nil, uint32(i))))
		}
		clients.Wait()
	}, "GOMAXPROCS=2", crowdSize())
}

// answerNames plays a name server on one end of a net.Pipe. It knows only known.test, as 127.0.0.1.
func answerNames(conn net.Conn) {
	defer conn.Close()
	var size uint16
	if binary.Read(conn, binary.BigEndian, &size) != nil {
		return
	}
	message := make([]byte, size)
	must(io.ReadFull(conn, message))
	const header, noSuchName, failure = 12, 3, 2
	name, rest, _ := strings.Cut(string(message[header:]), "\x00")
	// The answer repeats the header and the question, and is the last word on it.
	message = message[:header+len(name)+5]
	message[2], message[3], message[11] = 0x85, 0x80, 0
	switch {
	case name == "\x06broken\x04test":
		message[3] |= failure
	case name != "\x05known\x04test":
		message[3] |= noSuchName
	case strings.HasPrefix(rest, "\x00\x01"):
		message[7] = 1
		message = append(message, 0xc0, header, 0, 1, 0, 1, 0, 0, 0, 60, 0, 4, 127, 0, 0, 1)
	}
	_, _ = conn.Write(append(binary.BigEndian.AppendUint16(nil, uint16(len(message))), message...))
}

func TestNamesGoThroughGosResolver(t *testing.T) {
	deadline(t)
	defer func(usual *net.Resolver) { net.DefaultResolver = usual }(net.DefaultResolver)
	net.DefaultResolver = &net.Resolver{PreferGo: true, Dial: func(context.Context, string, string) (net.Conn, error) {
		ours, theirs := net.Pipe()
		go answerNames(theirs)
		return ours, nil
	}}
	if found, err := LookUp("known.test.:80"); err != nil || !slices.Equal(found, []string{"127.0.0.1:80"}) {
		t.Errorf("got %v and %v", found, err)
	}
	for name, want := range map[string]string{"unknown.test.:80": "Name or service not known", "broken.test.:80": "Temporary failure"} {
		if _, err := LookUp(name); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v", name, err)
		}
	}
}
