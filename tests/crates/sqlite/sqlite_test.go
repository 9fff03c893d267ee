package sqlite

import (
	"bufio"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/rustgo/rustgo/internal/foreigntest"
)

// A runner is a connection, in this process or another. See Database.Run.
type runner func(sql string) string

func (run runner) expect(t *testing.T, sql, want string) {
	t.Helper()
	if got := run(sql); got != want {
		t.Errorf("%s: got %q, want %q", sql, got, want)
	}
}

// newPath does without t.TempDir, whose way of removing files Wine 8 lacks.
func newPath(t *testing.T) string {
	directory, err := os.MkdirTemp("", "rustgo")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		files, _ := filepath.Glob(filepath.Join(directory, "*"))
		for _, file := range append(files, directory) {
			os.Remove(file)
		}
	})
	return filepath.ToSlash(filepath.Join(directory, "test.db"))
}

func connect(t *testing.T, path string) (runner, *Database) {
	t.Helper()
	database, err := NewDatabase(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { database.Close() })
	return database.Run, database
}

// converse starts a program that answers each line of SQL with a line.
func converse(t *testing.T, program *exec.Cmd) runner {
	t.Helper()
	input, _ := program.StdinPipe()
	output, _ := program.StdoutPipe()
	program.Stderr = os.Stderr
	if err := program.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		input.Close()
		program.Wait()
	})
	answers := bufio.NewScanner(output)
	return func(sql string) string {
		io.WriteString(input, sql+"\n")
		if !answers.Scan() {
			return ended
		}
		return answers.Text()
	}
}

const ended = "the process has ended"

// A child process with a database is such a program, and runs no test.
func TestMain(m *testing.M) {
	path := os.Getenv("SERVED_DATABASE")
	if path == "" {
		os.Exit(m.Run())
	}
	database, err := NewDatabase(path)
	if err != nil {
		panic(err)
	}
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		fmt.Println(database.Run(lines.Text()))
	}
	database.Close()
}

func child(t *testing.T, path string) *exec.Cmd { return foreigntest.Child(t, "SERVED_DATABASE="+path) }

// An opener makes a connection of some kind.
type opener func(t *testing.T, path string) runner

func here(t *testing.T, path string) runner {
	run, _ := connect(t, path)
	return run
}

func inChild(t *testing.T, path string) runner { return converse(t, child(t, path)) }

// writeTogether has two connections of ours and one other each read a counter and write it back
// raised, so many times.
func writeTogether(t *testing.T, ours, other opener, rounds int) {
	for _, mode := range []string{"wal", "delete"} {
		path := newPath(t)
		first := ours(t, path)
		first.expect(t, "PRAGMA journal_mode="+mode, mode)
		first.expect(t, "CREATE TABLE counter(n); INSERT INTO counter VALUES(0); CREATE TABLE log(n UNIQUE, filling)", "")
		second := ours(t, path)
		second.expect(t, "PRAGMA mmap_size=100000000", "100000000")

		var writers sync.WaitGroup
		for _, run := range []runner{first, second, other(t, path)} {
			writers.Add(1)
			go func() {
				defer writers.Done()
				run.expect(t, "PRAGMA wal_autocheckpoint=50", "50")
				for range rounds {
					run.expect(t, "BEGIN IMMEDIATE", "")
					next := run("SELECT n + 1 FROM counter")
					run.expect(t, "UPDATE counter SET n = "+next, "")
					run.expect(t, "INSERT INTO log VALUES("+next+", randomblob(3000))", "")
					run.expect(t, "COMMIT", "")
					// A reader sees each transaction whole, or not at all.
					run.expect(t, "SELECT n - (SELECT count(*) FROM log) FROM counter", "0")
					// SQLite's waiters poll, so one that never paused would have the file to itself.
					time.Sleep(time.Millisecond)
				}
			}()
		}
		writers.Wait()
		first.expect(t, "SELECT n FROM counter", strconv.Itoa(3*rounds))
		second.expect(t, "PRAGMA integrity_check", "ok")
	}
}

// roundsInWine is small because each lock there takes several messages to a server.
const roundsInWine = 25

func TestNoUpdateIsLostBesideAnotherProcess(t *testing.T) {
	rounds := 200
	if runtime.GOOS == "windows" {
		rounds = roundsInWine
	}
	writeTogether(t, here, inChild, rounds)
}

const locked = "error 5: database is locked"

// meetLocks has a connection meet each lock that another process holds.
func meetLocks(t *testing.T, ours, other opener) {
	const write, read = "INSERT INTO t VALUES(2)", "SELECT count(*) FROM t"
	for _, c := range []struct{ mode, held, reading string }{
		{"delete", "BEGIN; " + read, "1"},
		{"delete", "BEGIN IMMEDIATE", "1"},
		{"delete", "BEGIN EXCLUSIVE", locked},
		{"wal", "BEGIN IMMEDIATE", "1"},
	} {
		for holder := range 2 {
			path := newPath(t)
			first := ours(t, path)
			first.expect(t, "PRAGMA journal_mode="+c.mode+"; CREATE TABLE t(n); INSERT INTO t VALUES(1)", "")
			both := [2]runner{first, other(t, path)}
			holds, meets := both[holder], both[1-holder]
			meets.expect(t, "PRAGMA busy_timeout=0", "0")
			holds(c.held)
			meets.expect(t, write, locked)
			meets.expect(t, read, c.reading)
			holds.expect(t, "COMMIT", "")
			meets.expect(t, write+"; "+read, "2")
		}
	}
}

func TestALockHeldElsewhereIsMet(t *testing.T) {
	meetLocks(t, here, inChild)
}

func TestEveryCommitSurvivesAKill(t *testing.T) {
	path, random := newPath(t), rand.New(rand.NewPCG(1, 2))
	run, database := connect(t, path)
	run.expect(t, "PRAGMA journal_mode=wal; CREATE TABLE log(n INTEGER PRIMARY KEY, filling)", "")
	database.Close()

	const kills = 200
	stored := 0
	for kill := range kills {
		program := child(t, path)
		writer := converse(t, program)
		// Checkpoints come often, so that kills meet them too.
		writer.expect(t, "PRAGMA wal_autocheckpoint=8", "8")
		// A first commit shows how slow the machine is, so that the kill falls among several.
		start := time.Now()
		stored++
		writer.expect(t, fmt.Sprintf("INSERT INTO log VALUES(%d, 0)", stored), "")
		window := max(20*time.Millisecond, 2*time.Since(start))
		timer := time.AfterFunc(time.Duration(random.Float64()*float64(window)), func() { program.Process.Kill() })
		for {
			answer := writer(fmt.Sprintf("INSERT INTO log VALUES(%d, randomblob(%d))", stored+1, stored*997%6000))
			if answer == ended {
				break
			} else if answer != "" {
				t.Fatalf("before kill %d: %s", kill, answer)
			}
			stored++
		}
		timer.Stop()
		program.Wait()

		// The commit that was under way may be there too.
		run, database := connect(t, path)
		got := run("SELECT count(*), ifnull(max(n), 0) FROM log")
		if got == fmt.Sprint(stored+1, stored+1) {
			stored++
		}
		if check := run("PRAGMA integrity_check"); got != fmt.Sprint(stored, stored) || check != "ok" {
			t.Fatalf("after kill %d, with %d commits: the count and the last are %s, and the check says %s", kill, stored, got, check)
		}
		database.Close()
	}
	if stored == kills {
		t.Error("nothing was committed but the first of each writer")
	}
}
