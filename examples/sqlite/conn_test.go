package sqlite_test

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"math"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/rustgo/rustgo"
	"github.com/rustgo/rustgo/examples/sqlite"
)

func TestRowsConvert(t *testing.T) {
	conn := openConn(t, ":memory:", "")
	type label string
	for _, c := range []struct{ value, want any }{
		{nil, `Null 0 0 "" []byte(nil)`},
		{int16(-7), `Integer -7 -7 "-7" []byte{0x2d, 0x37}`},
		{2.5, `Real 2 2.5 "2.5" []byte{0x32, 0x2e, 0x35}`},
		{label("12"), `Text 12 12 "12" []byte{0x31, 0x32}`},
		{"x", `Text 0 0 "x" []byte{0x78}`},
		{[]byte{}, `Blob 0 0 "" []byte{}`},
	} {
		var got string
		for row, err := range conn.Query(ctx, "SELECT ?", c.value) {
			check(err)
			got = fmt.Sprintf("%v %d %v %q %#v", row.Kind(0), row.Int(0), row.Float(0), row.Text(0), row.Blob(0))
		}
		expect(t, got, c.want)
	}
	now := time.Now()
	for row, err := range conn.Query(ctx, "SELECT ?, 1e300", now) {
		check(err)
		expect(t, list(row.Time(0).Equal(now), row.Int(1)), list(true, int64(math.MaxInt64)))
	}
	expectError(t, errorOf(conn.Exec(ctx, "SELECT ?", uint64(math.MaxUint64))), sqlite.ErrRange)
	expectError(t, errorOf(conn.Exec(ctx, "SELECT ?", []int{1})), sqlite.ErrMismatch)
}

func TestALoopMayEndInAnyWayAndUseTheConnection(t *testing.T) {
	conn := openConn(t, ":memory:", "CREATE TABLE t (a); CREATE TABLE copy (a); INSERT INTO t VALUES (1), (2), (3)")
	stmt := must(conn.Prepare(ctx, "SELECT a FROM t WHERE a > :low"))
	rows := stmt.Query(ctx, sql.Named("low", 1))
	for range rows {
		break
	}
	expect(t, panicOf(func() {
		for range rows {
			panic("in the body")
		}
	}), "in the body")
	for row, err := range rows {
		check(err)
		check(stmt.Close())
		must(conn.Exec(ctx, "INSERT INTO copy VALUES (?)", row.Int(0)))
	}
	expect(t, must(collect(conn, "SELECT a FROM copy")), list(2, 3))
	expectError(t, errorOf(stmt.Exec(ctx)), sqlite.ErrMisuse)
	// That would fail if any of the loops still held the table.
	must(conn.Exec(ctx, "DROP TABLE t"))
}

func TestRowsThatAreFetchedAhead(t *testing.T) {
	conn := openConn(t, ":memory:", "")
	computed := 0
	check(conn.CreateFunction("pad", 1, false, func(args ...any) (any, error) {
		if computed++; args[0] == int64(1000) {
			return nil, sql.ErrNoRows
		}
		return padding(args[0].(int64)), nil
	}))
	var seen, furthest int
	var last error
	for row, err := range conn.Query(ctx, endless+"SELECT i, pad(i) FROM n") {
		if last = err; err == nil {
			seen++
			expect(t, list(row.Int(0), row.Text(1)), list(seen, padding(int64(seen))))
			expect(t, seen > 32 || computed == seen, true)
			furthest = max(furthest, computed-seen)
			// A failure that lies ahead is not this statement's.
			expectError(t, errorOf(conn.Exec(ctx, "nonsense")), sqlite.ErrGeneric)
		}
	}
	expect(t, list(seen, furthest), list(999, 31))
	expectError(t, last, sql.ErrNoRows)

	computed, seen = 0, 0
	for range conn.Query(ctx, endless+"SELECT pad(1) FROM n WHERE i % 1000 = 0 LIMIT 40") {
		seen++
		expect(t, computed, seen)
	}
}

// padding now and then outgrows any buffer.
func padding(n int64) string {
	if n%97 == 0 {
		return strings.Repeat("x", int(n*100))
	}
	return fmt.Sprint(n, strings.Repeat("y", int(n%70)))
}

func TestClosingDuringAQuery(t *testing.T) {
	conn := openConn(t, ":memory:", "")
	stmt := must(conn.Prepare(ctx, "SELECT 1"))
	var last error
	for _, err := range conn.Query(ctx, endless+"SELECT i FROM n") {
		last = err
		check(conn.Close())
	}
	expectError(t, last, rustgo.ErrClosed)
	expectError(t, errorOf(stmt.Exec(ctx)), rustgo.ErrClosed)
	expectError(t, errorOf(collect(conn, "SELECT 2")), rustgo.ErrClosed)
	for _, err := range stmt.Query(ctx) {
		expectError(t, err, rustgo.ErrClosed)
	}
	check(stmt.Close())
}

func TestAForgottenConnectionIsClosed(t *testing.T) {
	path := newPath(t, "a.db")
	must(must(sqlite.Open(path)).Exec(ctx, "CREATE TABLE t (a); BEGIN EXCLUSIVE"))
	conn := openConn(t, path+"?_timeout=10", "")
	for deadline := time.Now().Add(2 * time.Minute); errorOf(conn.Exec(ctx, "DROP TABLE t")) != nil; runtime.GC() {
		if time.Now().After(deadline) {
			t.Fatal("it still holds its lock")
		}
	}
}

func TestACancelledQueryLeavesOthersAlone(t *testing.T) {
	conn := openConn(t, ":memory:", "")
	count := 0
	for _, err := range conn.Query(ctx, endless+"SELECT i FROM n LIMIT 3") {
		check(err)
		inner, cancel := context.WithCancel(ctx)
		var last error
		for _, last = range conn.Query(inner, endless+"SELECT i FROM n") {
			cancel()
		}
		cancel()
		expectError(t, last, context.Canceled)
		count++
	}
	expect(t, count, 3)
}

func TestTransaction(t *testing.T) {
	conn := openConn(t, ":memory:", "CREATE TABLE t (a)")
	insert := func(n int, then func() error) error {
		return conn.Transaction(ctx, func() error {
			must(conn.Exec(ctx, "INSERT INTO t VALUES (?)", n))
			return then()
		})
	}
	expectError(t, insert(1, func() error { return sql.ErrNoRows }), sql.ErrNoRows)
	expect(t, panicOf(func() { insert(2, func() error { panic("in the body") }) }), "in the body")
	check(insert(3, func() error {
		expectError(t, insert(4, nil), sqlite.ErrGeneric)
		return nil
	}))
	expect(t, must(collect(conn, "SELECT a FROM t")), list(3))
}

func panicOf(f func()) (value any) {
	defer func() { value = recover() }()
	f()
	return nil
}

func TestFunctions(t *testing.T) {
	conn := openConn(t, ":memory:", "CREATE TABLE t (a)")
	last := func(args ...any) (any, error) { return args[len(args)-1], nil }
	check(conn.CreateFunction("last", -1, true, last))
	for _, value := range awkwardValues {
		expect(t, must(collect(conn, "SELECT last(1, ?)", value)), []any{value})
	}
	check(conn.CreateFunction("fickle", 1, false, last))
	must(conn.Exec(ctx, "CREATE INDEX one ON t (last(a))"))
	expectError(t, errorOf(conn.Exec(ctx, "CREATE INDEX other ON t (fickle(a))")), sqlite.ErrGeneric)
	expectError(t, errorOf(conn.Exec(ctx, "SELECT fickle(1, 2)")), sqlite.ErrGeneric)
	expectError(t, conn.CreateFunction("wide", 1<<20, false, last), sqlite.ErrMisuse)

	var body func() (any, error)
	check(conn.CreateFunction("body", 0, false, func(...any) (any, error) { return body() }))
	run := func() error { return errorOf(collect(conn, "SELECT body()")) }
	body = func() (any, error) { return nil, sql.ErrNoRows }
	expectError(t, run(), sql.ErrNoRows)
	body = func() (any, error) { return struct{}{}, nil }
	expectError(t, run(), sqlite.ErrMismatch)
	body = func() (any, error) { panic("in the function") }
	expect(t, panicOf(func() { run() }), "in the function")
	var refusal *rustgo.ArgumentError
	body = func() (any, error) { return nil, conn.Close() }
	expect(t, errors.As(run(), &refusal), true)
	depth := 0
	body = func() (any, error) {
		if depth++; depth == 3 {
			return 0, nil
		}
		return must(collect(conn, "SELECT body()"))[0].(int64) + 1, nil
	}
	expect(t, must(collect(conn, "SELECT body()")), list(2))
	other := openConn(t, ":memory:", "")
	body = func() (any, error) { return must(collect(other, "SELECT 42"))[0], nil }
	expect(t, must(collect(conn, "SELECT body()")), list(42))
}

type product struct{ value int64 }

func (p *product) Result() (any, error) { return p.value, nil }

func (p *product) Step(args ...any) error {
	if args[0] == nil {
		return sql.ErrNoRows
	}
	p.value *= args[0].(int64)
	return nil
}

func TestAggregates(t *testing.T) {
	conn := openConn(t, ":memory:", "CREATE TABLE t (g, n); INSERT INTO t VALUES (1, 2), (2, 5), (1, 3), (2, 7)")
	check(conn.CreateAggregate("product", 1, func() sqlite.Aggregate { return &product{1} }))
	expect(t, must(collect(conn, "SELECT product(n), product(g) FROM t GROUP BY g")), list(6, 1, 35, 4))
	expect(t, must(collect(conn, "SELECT product(n) FROM t WHERE 0")), list(1))
	expectError(t, errorOf(collect(conn, "SELECT product(NULL) FROM t")), sql.ErrNoRows)
	_, isFromGo := panicOf(func() { collect(conn, "SELECT product('text') FROM t") }).(runtime.Error)
	expect(t, isFromGo, true)
	expect(t, must(collect(conn, "SELECT product(n) FROM t")), list(210))
}

func TestCollations(t *testing.T) {
	conn := openConn(t, ":memory:", "CREATE TABLE t (a); INSERT INTO t VALUES ('ccc'), ('dd'), ('aaaa'), ('z')")
	check(conn.CreateCollation("length", func(a, b string) int { return (len(a) - len(b)) << 20 }))
	check(conn.CreateCollation("broken", func(a, b string) int { panic("in the collation") }))
	expect(t, panicOf(func() { collect(conn, "SELECT a FROM t ORDER BY a COLLATE broken") }), "in the collation")
	expect(t, must(collect(conn, "SELECT a FROM t ORDER BY a COLLATE length")), list("z", "dd", "ccc", "aaaa"))
	must(conn.Exec(ctx, "DROP TABLE t"))
}

func TestBackup(t *testing.T) {
	from := openConn(t, ":memory:", "CREATE TABLE t (a);"+endless+"INSERT INTO t SELECT zeroblob(4000) FROM n LIMIT 600")
	path := newPath(t, "copy.db")
	to := openConn(t, path, "CREATE TABLE old (a)")

	stmt := must(to.Prepare(ctx, "SELECT 1"))
	expectError(t, from.Backup(ctx, to, nil), sqlite.ErrMisuse)
	check(stmt.Close())
	expectError(t, from.Backup(ctx, from, nil), sqlite.ErrMisuse)
	cancelled, cancel := context.WithCancel(ctx)
	expectError(t, from.Backup(cancelled, to, func(int, int) { cancel() }), context.Canceled)
	expect(t, must(collect(to, "SELECT name FROM sqlite_schema")), list("old"))

	var progress []string
	check(from.Backup(ctx, to, func(copied, total int) { progress = append(progress, fmt.Sprint(copied, "/", total)) }))
	pages := must(collect(from, "PRAGMA page_count"))[0]
	expect(t, strings.Join(progress, " "), fmt.Sprintf("256/%d 512/%[1]d %[1]d/%[1]d", pages))
	expect(t, must(collect(openConn(t, path, ""), "SELECT sum(length(a)) FROM t")), list(2_400_000))
}

func TestTheDriverReachesTheDirectAPI(t *testing.T) {
	answer := func(...any) (any, error) { return 42, nil }
	driver := sqlite.Driver{Setup: func(conn *sqlite.Conn) error { return conn.CreateFunction("answer", 0, true, answer) }}
	db := sql.OpenDB(must(driver.OpenConnector(":memory:")))
	defer db.Close()
	pooled := must(db.Conn(ctx))
	defer pooled.Close()
	must(pooled.ExecContext(ctx, "CREATE TABLE t AS SELECT answer()"))
	to := openConn(t, ":memory:", "")
	check(pooled.Raw(func(raw any) error { return raw.(interface{ Conn() *sqlite.Conn }).Conn().Backup(ctx, to, nil) }))
	expect(t, must(collect(to, "SELECT * FROM t")), list(42))
}

func TestAColumnNameThatIsNotUTF8IsAnError(t *testing.T) {
	conn := openConn(t, ":memory:", `CREATE TABLE t (a); PRAGMA writable_schema = ON;
		UPDATE sqlite_schema SET sql = 'CREATE TABLE t (a' || x'ff' || ')'; PRAGMA writable_schema = RESET`)
	expect(t, errorOf(collect(conn, "SELECT * FROM t")) != nil, true)
	expect(t, must(collect(conn, "SELECT count(*) FROM t")), list(0))
}

func TestInsertsAndRowsAllocateNothing(t *testing.T) {
	conn := openConn(t, ":memory:", "CREATE TABLE t (a, b, c)")
	n, text := 1000, strings.Repeat("a", 20)
	expect(t, testing.AllocsPerRun(200, func() {
		n++
		must(conn.Exec(ctx, "INSERT INTO t VALUES (?, ?, ?)", n, float64(n), text))
	}), 0.0)
	perQuery := func(rows int) float64 {
		return testing.AllocsPerRun(20, func() {
			for row := range conn.Query(ctx, "SELECT * FROM t LIMIT ?", rows) {
				n += int(row.Int(0))
			}
		})
	}
	expect(t, perQuery(200), perQuery(1))
}
