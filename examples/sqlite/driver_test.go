package sqlite_test

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rustgo/rustgo/examples/sqlite"
)

var awkwardValues = []any{
	nil, int64(0), int64(math.MinInt64), int64(math.MaxInt64), 0.1, math.Inf(-1), math.MaxFloat64, math.SmallestNonzeroFloat64,
	"", "a\x00b", "\x00", "\xff\xfe bad \xc3", "héllo 世界", strings.Repeat("long", 100_000),
	[]byte{}, []byte{0}, bytes.Repeat([]byte{1, 0, 255}, 200), bytes.Repeat([]byte{7}, 1<<20), "short again",
}

func TestValuesComeBackAsTheyWentIn(t *testing.T) {
	db := openDB(t, newPath(t, "a.db"), "CREATE TABLE t (v)")
	for _, value := range awkwardValues {
		expect(t, must(readAll(db.Query("SELECT ?", value))), []any{value})
		must(db.Exec("INSERT INTO t VALUES (?)", value))
	}
	expect(t, must(readAll(db.Query("SELECT v FROM t"))), awkwardValues)
	text := "pointed to"
	expect(t, must(readAll(db.Query("SELECT ?, ?, ?, ?, ?, ?", []byte(nil), true, uint8(7), float32(0.5), &text, sql.NullString{}))),
		list(nil, 1, 7, 0.5, text, nil))
}

func TestScanning(t *testing.T) {
	db := openDB(t, ":memory:", "")
	var n [2]int64
	var x [2]float64
	var s [2]string
	check(db.QueryRow("SELECT 1, '2', 0.5, 4, 'five', 6").Scan(&n[0], &n[1], &x[0], &x[1], &s[0], &s[1]))
	expect(t, list(n, x, s), list([2]int64{1, 2}, [2]float64{0.5, 4}, [2]string{"five", "6"}))
	expect(t, db.QueryRow("SELECT NULL").Scan(&s[0]) != nil, true)
}

func TestArguments(t *testing.T) {
	db := openDB(t, ":memory:", "")
	for _, c := range []struct {
		query      string
		args, want []any
	}{
		{"SELECT ?, ?", list(1, 2), list(1, 2)},
		{"SELECT ?2, ?1, ?2", list(1, 2), list(2, 1, 2)},
		{"SELECT ?3", list(1, 2, 3), list(3)},
		{"SELECT $2, $1, $2", list(1, 2), list(2, 1, 2)},
		{"SELECT :a, :b, :a", list(1, 2), list(1, 2, 1)},
		{"SELECT :a, @b, $c, @a", list(sql.Named("c", 3), sql.Named("a", 1), sql.Named("b", 2)), list(1, 2, 3, 1)},
		{"SELECT ?, :a, ?", list(sql.Named("a", 1), 2, sql.Named("unused", 0), 3), list(2, 1, 3)},
		{"SELECT ?; SELECT :a; SELECT ?, :a, $1", list(1, 2, sql.Named("a", 3)), list(2, 3, 1)},
		{"SELECT ?, ?", list(1), nil},
		{"SELECT ?", list(1, 2), nil},
		{"SELECT $3", list(1), nil},
		{"SELECT :a", list(sql.Named("b", 1)), nil},
	} {
		got, err := readAll(db.Query(c.query, c.args...))
		if expect(t, got, c.want); c.want == nil {
			expectError(t, err, sqlite.ErrRange)
		}
	}
}

func TestSeveralStatements(t *testing.T) {
	db := openDB(t, ":memory:", "")
	result := must(db.Exec(`;; -- a comment; with 'a quote
		CREATE TABLE "a;b" ([c;d], `+"`e;f`"+`); /* ; */ CREATE TABLE log (end, trigger);
		create temp trigger noted AFTER INSERT ON "a;b" BEGIN
			INSERT INTO log VALUES (CASE WHEN new.[c;d] = 1 THEN '; END;' END, 'it''s;');
			SELECT CASE 1 WHEN 1 THEN 2 END;
		END /* of the trigger */ ;
		INSERT INTO "a;b" VALUES (?, ?); INSERT INTO "a;b" VALUES (?, ';'), (4, 5) -- no semicolon`, 1, 2, 3))
	expect(t, list(must(result.RowsAffected()), must(result.LastInsertId())), list(2, 3))
	expect(t, must(readAll(db.Query(`SELECT * FROM "a;b"; -- done`))), list(1, 2, 3, ";", 4, 5))
	expect(t, must(readAll(db.Query("DELETE FROM log WHERE end IS NULL; SELECT * FROM log"))), list("; END;", "it's;"))
	expect(t, must(readAll(db.Query(" /* nothing */ ;"))), []any(nil))

	script := must(db.Prepare("CREATE TABLE IF NOT EXISTS later (x); INSERT INTO later VALUES (?)"))
	must(script.Exec(1))
	must(script.Exec(2))
	expectError(t, errorOf(db.Exec("INSERT INTO later VALUES (3); nonsense; INSERT INTO later VALUES (4)")), sqlite.ErrGeneric)
	expectError(t, errorOf(db.Exec("DELETE FROM later\x00 WHERE 0")), sqlite.ErrMisuse)
	expect(t, must(readAll(db.Query("SELECT * FROM later"))), list(1, 2, 3))
}

func TestErrorsHaveCodes(t *testing.T) {
	db := openDB(t, ":memory:", "CREATE TABLE t (a UNIQUE, b NOT NULL); INSERT INTO t VALUES (1, 1)")
	var failure sqlite.Error
	err := errorOf(db.Exec("INSERT INTO t VALUES (1, 2)"))
	expect(t, errors.As(err, &failure), true)
	expect(t, failure, sqlite.Error{Code: 19, ExtendedCode: 2067, Message: "UNIQUE constraint failed: t.a"})
	expect(t, err.Error(), "sqlite: UNIQUE constraint failed: t.a")
	expectError(t, err, sqlite.ErrConstraint)
	expectError(t, err, sqlite.ErrConstraintUnique)
	expect(t, errors.Is(err, sqlite.ErrConstraintNotNull), false)
	expectError(t, errorOf(db.Exec("INSERT INTO t VALUES (2, NULL)")), sqlite.ErrConstraintNotNull)
	expect(t, errorOf(db.Prepare("SELECT missing FROM t")).Error(), "sqlite: no such column: missing")

	got, err := readAll(db.Query("SELECT abs(column1) FROM (VALUES (1), (-9223372036854775807 - 1))"))
	expect(t, got, list(1))
	expectError(t, err, sqlite.ErrGeneric)

	path := newPath(t, "text")
	check(os.WriteFile(path, bytes.Repeat([]byte("not a database"), 100), 0o666))
	expectError(t, errorOf(openWith(t, sqlite.DriverName, path).Exec("CREATE TABLE t (a)")), sqlite.ErrNotADB)
	expectError(t, openWith(t, sqlite.DriverName, filepath.Join(path+"-missing", "a.db")).Ping(), sqlite.ErrCantOpen)
}

func TestTransactions(t *testing.T) {
	db := openDB(t, ":memory:?_fk=1", `CREATE TABLE t (a PRIMARY KEY);
		CREATE TABLE child (a REFERENCES t DEFERRABLE INITIALLY DEFERRED)`)
	tx := must(db.Begin())
	must(tx.Exec("INSERT INTO t VALUES (1)"))
	check(tx.Commit())
	tx = must(db.Begin())
	must(tx.Exec("INSERT INTO t VALUES (2)"))
	check(tx.Rollback())

	tx = must(db.BeginTx(ctx, &sql.TxOptions{ReadOnly: true, Isolation: sql.LevelSerializable}))
	expect(t, must(readAll(tx.Query("SELECT a FROM t"))), list(1))
	expectError(t, errorOf(tx.Exec("INSERT INTO t VALUES (3)")), sqlite.ErrReadOnly)
	check(tx.Commit())

	// A commit that fails must not leave the pool's connection in the transaction.
	tx = must(db.Begin())
	must(tx.Exec("INSERT INTO t VALUES (4); INSERT INTO child VALUES (99)"))
	expectError(t, tx.Commit(), sqlite.ErrConstraintForeignKey)

	// Nor may statements run on their own once SQLite has rolled back.
	tx = must(db.Begin())
	expectError(t, errorOf(tx.Exec("INSERT OR ROLLBACK INTO t VALUES (1)")), sqlite.ErrConstraint)
	expectError(t, errorOf(tx.Exec("INSERT INTO t VALUES (5)")), sqlite.ErrConstraint)
	expectError(t, tx.Commit(), sqlite.ErrConstraint)

	// RETURNING commits after its row has been read.
	var a int
	expectError(t, db.QueryRow("INSERT INTO child VALUES (99) RETURNING a").Scan(&a), sqlite.ErrConstraintForeignKey)
	check(db.QueryRow("INSERT INTO t VALUES (6), (7) RETURNING a").Scan(&a))
	expect(t, must(readAll(db.Query("SELECT a FROM t UNION ALL SELECT a FROM child"))), list(1, 6, 7))
	expect(t, errorOf(db.BeginTx(ctx, &sql.TxOptions{Isolation: sql.LevelLinearizable})) != nil, true)
}

func TestAReadOnlyTransactionKeepsQueryOnly(t *testing.T) {
	db := openDB(t, ":memory:?_query_only=1", "")
	check(must(db.BeginTx(ctx, &sql.TxOptions{ReadOnly: true})).Rollback())
	expectError(t, errorOf(db.Exec("CREATE TABLE t (a)")), sqlite.ErrReadOnly)
}

func TestOneStatementServesNestedQueries(t *testing.T) {
	tx := must(openDB(t, ":memory:", "").Begin())
	defer tx.Rollback()
	const query = "SELECT ?1 UNION ALL SELECT ?1 + 1"
	stmt := must(tx.Prepare(query))
	for _, run := range []func(...any) (*sql.Rows, error){stmt.Query, func(args ...any) (*sql.Rows, error) { return tx.Query(query, args...) }} {
		var got []any
		for outer := must(run(1)); outer.Next(); {
			var n int
			check(outer.Scan(&n))
			got = append(got, must(readAll(run(n*10)))...)
			// These push the outer statement out of the cache.
			for i := range 500 {
				must(tx.Exec(fmt.Sprint("SELECT ", i)))
			}
		}
		expect(t, got, list(10, 11, 20, 21))
	}
}

func TestStatementsFollowTheSchema(t *testing.T) {
	db := openDB(t, ":memory:", "CREATE TABLE t (a); INSERT INTO t VALUES (1)")
	stmt := must(db.Prepare("SELECT * FROM t"))
	for _, step := range []struct {
		change  string
		columns []string
		want    []any
	}{
		{"", []string{"a"}, list(1)},
		{"ALTER TABLE t ADD b BOOLEAN DEFAULT 1", []string{"a", "b"}, list(1, true)},
		{"ALTER TABLE t RENAME a TO c", []string{"c", "b"}, list(1, true)},
		{"DELETE FROM t; ALTER TABLE t DROP c", []string{"b"}, nil},
		{"INSERT INTO t VALUES (0)", []string{"b"}, list(false)},
	} {
		must(db.Exec(step.change))
		rows := must(stmt.Query())
		expect(t, must(rows.Columns()), step.columns)
		expect(t, must(readAll(rows, nil)), step.want)
	}
}

func TestColumnTypes(t *testing.T) {
	db := openDB(t, ":memory:", "CREATE TABLE t (a bigint, b VARCHAR(9), c DOUBLE, d BLOB, e DATETIME, f BOOLEAN)")
	rows := must(db.Query("SELECT *, 1 AS g FROM t"))
	defer rows.Close()
	var got []string
	for _, column := range must(rows.ColumnTypes()) {
		got = append(got, fmt.Sprint(column.Name(), " ", column.DatabaseTypeName(), " ", column.ScanType()))
	}
	expect(t, got, []string{"a BIGINT sql.NullInt64", "b VARCHAR(9) sql.NullString", "c DOUBLE sql.NullFloat64",
		"d BLOB []uint8", "e DATETIME sql.NullTime", "f BOOLEAN sql.NullBool", "g  interface {}"})
}

func TestTimes(t *testing.T) {
	db := openDB(t, ":memory:", "CREATE TABLE t (at TIMESTAMP)")
	roundTrip := func(value any) any {
		return must(readAll(db.Query("DELETE FROM t; INSERT INTO t VALUES (?); SELECT at FROM t", value)))[0]
	}
	zoned := time.Date(2024, 2, 29, 23, 59, 58, 123456789, time.FixedZone("", -(3*3600+1800)))
	for stored, want := range map[any]string{
		zoned:                       "2024-02-29T23:59:58.123456789-03:30",
		time.Time{}:                 "0001-01-01T00:00:00Z",
		"2024-02-29":                "2024-02-29T00:00:00Z",
		"2024-02-29 10:11":          "2024-02-29T10:11:00Z",
		"2024-02-29T10:11:12.5Z":    "2024-02-29T10:11:12.5Z",
		"2024-02-29T10:11:12+02:00": "2024-02-29T10:11:12+02:00",
		1709201472:                  "2024-02-29T10:11:12Z",
		1709201472500:               "2024-02-29T10:11:12.5Z",

		"2024-02-29 10:11:12.5 +0100 CET m=+0.1": "2024-02-29T10:11:12.5+01:00",
	} {
		expect(t, roundTrip(stored).(time.Time).Format(time.RFC3339Nano), want)
	}
	expect(t, roundTrip("soon"), "soon")
	expect(t, roundTrip(nil), nil)
	expect(t, must(readAll(db.Query("SELECT datetime(?)", zoned))), list("2024-03-01 03:29:58"))

	db = openDB(t, ":memory:?_loc=UTC", "CREATE TABLE t (at DATE)")
	expect(t, roundTrip(zoned), zoned.UTC())
}

func TestDataSources(t *testing.T) {
	path := newPath(t, "a b#%.db")
	db := openDB(t, path+"?_journal_mode=WAL&_pragma=cache_size(-123)&_pragma=user_version%3D7&_timeout=1234&_fk=on", "CREATE TABLE t (a)")
	for pragma, want := range map[string]any{"journal_mode": "wal", "cache_size": -123, "user_version": 7, "busy_timeout": 1234, "foreign_keys": 1} {
		expect(t, must(readAll(db.Query("PRAGMA "+pragma))), list(want))
	}
	expect(t, must(readAll(db.Query("pragma busy_timeout(55); PRAGMA busy_timeout;"))), list(55))

	escaped := strings.NewReplacer(" ", "%20", "#", "%23", "%", "%25").Replace(filepath.ToSlash(path))
	for _, name := range []string{path, "file:" + escaped, "file:///" + strings.TrimPrefix(escaped, "/")} {
		readOnly := openDB(t, name+"?mode=ro&_sync=OFF", "SELECT * FROM t")
		expectError(t, errorOf(readOnly.Exec("INSERT INTO t VALUES (1)")), sqlite.ErrReadOnly)
	}
	for _, shared := range []string{"file:/shared?vfs=memdb", "file:shared?mode=memory&cache=shared"} {
		openDB(t, shared, "CREATE TABLE t (a); INSERT INTO t VALUES (1)")
		expect(t, must(readAll(openDB(t, shared, "").Query("SELECT a FROM t"))), list(1))
	}
	for _, option := range []string{"_jurnal=WAL", "_txlock=soon", "_loc=Nowhere/Land", "_pragma=%zz", "_pragma=1(", "mode=odd"} {
		if conn, err := sqlite.Open(":memory:?" + option); err == nil {
			conn.Close()
			t.Errorf("%s was accepted", option)
		}
	}
}

func TestARelativePath(t *testing.T) {
	path := newPath(t, "a.db")
	t.Chdir(filepath.Dir(path))
	openDB(t, "a.db?_journal=WAL", "CREATE TABLE t (a); INSERT INTO t VALUES (1)")
	expect(t, must(readAll(openDB(t, path, "").Query("SELECT a FROM t"))), list(1))
}

func TestExtensions(t *testing.T) {
	db := openDB(t, ":memory:", `CREATE VIRTUAL TABLE docs USING fts5(body); INSERT INTO docs VALUES ('go calls rust'), ('cgo');
		CREATE VIRTUAL TABLE boxes USING rtree(id, low, high); INSERT INTO boxes VALUES (7, 0, 2)`)
	expect(t, must(readAll(db.Query(`SELECT highlight(docs, 0, '[', ']'), '{"a":[1,2]}' ->> '$.a[1]', sqrt(16),
		(SELECT id FROM boxes WHERE low < 1), sqlite_version() FROM docs('rust')`))), list("go calls [rust]", 2, 4.0, 7, sqlite.Version()))
}

func TestAContextInterrupts(t *testing.T) {
	db := openDB(t, ":memory:", "CREATE TABLE t (a)")
	soon := func() context.Context {
		ctx, cancel := context.WithTimeout(ctx, 20*time.Millisecond)
		t.Cleanup(cancel)
		return ctx
	}
	expectError(t, errorOf(db.ExecContext(soon(), endless+"INSERT INTO t SELECT i FROM n WHERE i < 3")), context.DeadlineExceeded)
	expectError(t, errorOf(readAll(db.QueryContext(soon(), endless+"SELECT count(*) FROM n"))), context.DeadlineExceeded)
	expectError(t, errorOf(readAll(db.QueryContext(soon(), endless+"SELECT i FROM n WHERE i = 1"))), context.DeadlineExceeded)

	cancelled, cancel := context.WithCancel(ctx)
	must(must(db.BeginTx(cancelled, nil)).Exec("INSERT INTO t VALUES (1)"))
	cancel()
	// The connection, and so the database, has survived all that.
	expect(t, must(readAll(db.Query("SELECT count(*) FROM t"))), list(0))
	// Nothing looks for a second row.
	var first int
	check(db.QueryRow(endless + "SELECT i FROM n WHERE i = 1").Scan(&first))
}

func TestWaitingForALock(t *testing.T) {
	path := newPath(t, "a.db")
	holder := must(openDB(t, path+"?_journal=WAL&_txlock=immediate", "CREATE TABLE t (a)").Begin())
	defer holder.Rollback()
	const insert = "INSERT INTO t VALUES (1)"
	start := time.Now()
	expectError(t, errorOf(openDB(t, path+"?_busy_timeout=30", "").Exec(insert)), sqlite.ErrBusy)
	expect(t, time.Since(start) >= 30*time.Millisecond, true)

	patient := openDB(t, path+"?_pragma=busy_timeout(3600000)", "")
	soon, cancel := context.WithTimeout(ctx, 20*time.Millisecond)
	defer cancel()
	expectError(t, errorOf(patient.ExecContext(soon, insert)), context.DeadlineExceeded)
	time.AfterFunc(20*time.Millisecond, func() { holder.Rollback() })
	must(patient.Exec(insert))
}

func TestManyGoroutinesKeepABalance(t *testing.T) {
	db := openWith(t, sqlite.DriverName, newPath(t, "a.db")+"?_journal=WAL&_sync=OFF&_txlock=immediate&_timeout=300000")
	db.SetMaxOpenConns(8)
	var group sync.WaitGroup
	for worker := range 8 {
		group.Add(1)
		go func() {
			defer group.Done()
			must(db.Exec(`CREATE TABLE IF NOT EXISTS accounts (id INTEGER PRIMARY KEY, balance);
				INSERT OR IGNORE INTO accounts VALUES (0, 0), (1, 0)`))
			for range 25 {
				tx := must(db.Begin())
				must(tx.Exec("UPDATE accounts SET balance = balance + ? WHERE id = 0", worker))
				must(tx.Exec("UPDATE accounts SET balance = balance - ? WHERE id = 1", worker))
				check(tx.Commit())
				expect(t, must(readAll(db.Query("SELECT sum(balance) FROM accounts"))), list(0))
			}
		}()
	}
	group.Wait()
	expect(t, must(readAll(db.Query("SELECT balance FROM accounts"))), list(700, -700))
}
